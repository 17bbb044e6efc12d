; A function that is left to LLVM keeps what llc derives from its attributes, and its labels stay its own.
@tile = internal addrspace(3) global [16 x i32] poison

; expect: s_cbranch_\w+
define void @selected(ptr addrspace(1) %p, i32 inreg %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %write
write:
  store volatile i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

; fallback: inline assembly
; expect: s_endpgm
; expect: buffer_store_dword
define amdgpu_kernel void @with_assembly(i32 %n) {
entry:
  %slot = alloca [300 x i32], addrspace(5)
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %write
write:
  call void asm sideeffect "s_sleep 1", ""()
  store volatile i32 %n, ptr addrspace(5) %slot
  store volatile i32 %n, ptr addrspace(3) @tile
  br label %done
done:
  ret void
}

; fallback: an indirect call
define void @through_pointer(ptr %callee) {
  call void %callee()
  ret void
}

; fallback: this mode for denormal numbers
define double @flushed_doubles(double %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %twice = fadd double %x, %x
  ret double %twice
}
