; Each atomic operation, in each address space and at both widths. llc verifies them, and the emulator runs them.

; count: 11 global_atomic_\w+
define i32 @global_i32(ptr addrspace(1) %p, i32 %r0) {
  %r1 = atomicrmw xchg ptr addrspace(1) %p, i32 %r0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r2 = atomicrmw add ptr addrspace(1) %p, i32 %r1 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r3 = atomicrmw sub ptr addrspace(1) %p, i32 %r2 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r4 = atomicrmw and ptr addrspace(1) %p, i32 %r3 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r5 = atomicrmw or ptr addrspace(1) %p, i32 %r4 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r6 = atomicrmw xor ptr addrspace(1) %p, i32 %r5 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r7 = atomicrmw max ptr addrspace(1) %p, i32 %r6 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r8 = atomicrmw min ptr addrspace(1) %p, i32 %r7 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r9 = atomicrmw umax ptr addrspace(1) %p, i32 %r8 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r10 = atomicrmw umin ptr addrspace(1) %p, i32 %r9 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %pair = cmpxchg ptr addrspace(1) %p, i32 %r10, i32 77 syncscope("agent") monotonic monotonic, !amdgpu.no.fine.grained.memory !0
  %old = extractvalue {i32, i1} %pair, 0
  ret i32 %old
}

; count: 11 global_atomic_\w+
define i64 @global_i64(ptr addrspace(1) %p, i64 %r0) {
  %r1 = atomicrmw xchg ptr addrspace(1) %p, i64 %r0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r2 = atomicrmw add ptr addrspace(1) %p, i64 %r1 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r3 = atomicrmw sub ptr addrspace(1) %p, i64 %r2 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r4 = atomicrmw and ptr addrspace(1) %p, i64 %r3 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r5 = atomicrmw or ptr addrspace(1) %p, i64 %r4 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r6 = atomicrmw xor ptr addrspace(1) %p, i64 %r5 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r7 = atomicrmw max ptr addrspace(1) %p, i64 %r6 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r8 = atomicrmw min ptr addrspace(1) %p, i64 %r7 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r9 = atomicrmw umax ptr addrspace(1) %p, i64 %r8 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %r10 = atomicrmw umin ptr addrspace(1) %p, i64 %r9 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  %pair = cmpxchg ptr addrspace(1) %p, i64 %r10, i64 77 syncscope("agent") monotonic monotonic, !amdgpu.no.fine.grained.memory !0
  %old = extractvalue {i64, i1} %pair, 0
  ret i64 %old
}

; count: 11 flat_atomic_\w+
define i32 @flat_i32(ptr %p, i32 %r0) {
  %r1 = atomicrmw xchg ptr %p, i32 %r0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r2 = atomicrmw add ptr %p, i32 %r1 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r3 = atomicrmw sub ptr %p, i32 %r2 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r4 = atomicrmw and ptr %p, i32 %r3 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r5 = atomicrmw or ptr %p, i32 %r4 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r6 = atomicrmw xor ptr %p, i32 %r5 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r7 = atomicrmw max ptr %p, i32 %r6 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r8 = atomicrmw min ptr %p, i32 %r7 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r9 = atomicrmw umax ptr %p, i32 %r8 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r10 = atomicrmw umin ptr %p, i32 %r9 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %pair = cmpxchg ptr %p, i32 %r10, i32 77 syncscope("agent") monotonic monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %old = extractvalue {i32, i1} %pair, 0
  ret i32 %old
}

; count: 11 flat_atomic_\w+
define i64 @flat_i64(ptr %p, i64 %r0) {
  %r1 = atomicrmw xchg ptr %p, i64 %r0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r2 = atomicrmw add ptr %p, i64 %r1 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r3 = atomicrmw sub ptr %p, i64 %r2 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r4 = atomicrmw and ptr %p, i64 %r3 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r5 = atomicrmw or ptr %p, i64 %r4 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r6 = atomicrmw xor ptr %p, i64 %r5 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r7 = atomicrmw max ptr %p, i64 %r6 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r8 = atomicrmw min ptr %p, i64 %r7 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r9 = atomicrmw umax ptr %p, i64 %r8 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %r10 = atomicrmw umin ptr %p, i64 %r9 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %pair = cmpxchg ptr %p, i64 %r10, i64 77 syncscope("agent") monotonic monotonic, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  %old = extractvalue {i64, i1} %pair, 0
  ret i64 %old
}

; count: 11 ds_(?!read|write_)[a-z]+_rtn_\w+
define i32 @local_i32(ptr addrspace(3) %p, i32 %r0) {
  %r1 = atomicrmw xchg ptr addrspace(3) %p, i32 %r0 syncscope("agent") monotonic
  %r2 = atomicrmw add ptr addrspace(3) %p, i32 %r1 syncscope("agent") monotonic
  %r3 = atomicrmw sub ptr addrspace(3) %p, i32 %r2 syncscope("agent") monotonic
  %r4 = atomicrmw and ptr addrspace(3) %p, i32 %r3 syncscope("agent") monotonic
  %r5 = atomicrmw or ptr addrspace(3) %p, i32 %r4 syncscope("agent") monotonic
  %r6 = atomicrmw xor ptr addrspace(3) %p, i32 %r5 syncscope("agent") monotonic
  %r7 = atomicrmw max ptr addrspace(3) %p, i32 %r6 syncscope("agent") monotonic
  %r8 = atomicrmw min ptr addrspace(3) %p, i32 %r7 syncscope("agent") monotonic
  %r9 = atomicrmw umax ptr addrspace(3) %p, i32 %r8 syncscope("agent") monotonic
  %r10 = atomicrmw umin ptr addrspace(3) %p, i32 %r9 syncscope("agent") monotonic
  %pair = cmpxchg ptr addrspace(3) %p, i32 %r10, i32 77 syncscope("agent") monotonic monotonic
  %old = extractvalue {i32, i1} %pair, 0
  ret i32 %old
}

; count: 11 ds_(?!read|write_)[a-z]+_rtn_\w+
define i64 @local_i64(ptr addrspace(3) %p, i64 %r0) {
  %r1 = atomicrmw xchg ptr addrspace(3) %p, i64 %r0 syncscope("agent") monotonic
  %r2 = atomicrmw add ptr addrspace(3) %p, i64 %r1 syncscope("agent") monotonic
  %r3 = atomicrmw sub ptr addrspace(3) %p, i64 %r2 syncscope("agent") monotonic
  %r4 = atomicrmw and ptr addrspace(3) %p, i64 %r3 syncscope("agent") monotonic
  %r5 = atomicrmw or ptr addrspace(3) %p, i64 %r4 syncscope("agent") monotonic
  %r6 = atomicrmw xor ptr addrspace(3) %p, i64 %r5 syncscope("agent") monotonic
  %r7 = atomicrmw max ptr addrspace(3) %p, i64 %r6 syncscope("agent") monotonic
  %r8 = atomicrmw min ptr addrspace(3) %p, i64 %r7 syncscope("agent") monotonic
  %r9 = atomicrmw umax ptr addrspace(3) %p, i64 %r8 syncscope("agent") monotonic
  %r10 = atomicrmw umin ptr addrspace(3) %p, i64 %r9 syncscope("agent") monotonic
  %pair = cmpxchg ptr addrspace(3) %p, i64 %r10, i64 77 syncscope("agent") monotonic monotonic
  %old = extractvalue {i64, i1} %pair, 0
  ret i64 %old
}

!0 = !{}
!1 = !{i32 5, i32 6}
