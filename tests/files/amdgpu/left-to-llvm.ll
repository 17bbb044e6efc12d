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

; fallback: the intrinsic llvm.amdgcn.s.sendmsg
; expect: s_endpgm
; expect: buffer_store_dword
define amdgpu_kernel void @with_message(i32 %n) {
entry:
  %slot = alloca [300 x i32], addrspace(5)
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %write
write:
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 0)
  store volatile i32 %n, ptr addrspace(5) %slot
  store volatile i32 %n, ptr addrspace(3) @tile
  br label %done
done:
  ret void
}

; fallback: a call whose callee differs between lanes
define void @through_pointer(ptr %callee) {
  call void %callee()
  ret void
}

; fallback: this mode for denormal numbers
define double @flushed_doubles(double %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %twice = fadd double %x, %x
  ret double %twice
}

; fallback: which no instruction covers
define i32 @divergent_buffer(ptr addrspace(8) %buffer) {
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ret i32 %r
}

; fallback: round-to-bfloat
define void @rounded_once(double %x, ptr addrspace(1) %p) {
  %r = fptrunc double %x to bfloat
  store bfloat %r, ptr addrspace(1) %p
  ret void
}
