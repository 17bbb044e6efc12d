; expect: v_add_u32_dpp .* row_shr:1 .*
define i32 @with_neighbour(i32 %x) {
  %left = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %r = add i32 %left, %x
  ret i32 %r
}

; What lanes exchange differs between them, though each began with the same.
; expect: v_mul_lo_u32
define i32 @uniform_source(i32 inreg %x, i32 inreg %y) {
  %left = call i32 @llvm.amdgcn.update.dpp(i32 %y, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %r = mul i32 %left, %x
  ret i32 %r
}

; count: 2 v_readfirstlane_b32
define double @first_double(double %x) {
  %r = call double @llvm.amdgcn.readfirstlane(double %x)
  ret double %r
}

; A store outside the buffer is dropped, so the load cannot take its value.
; expect: buffer_store_dword .* offen offset:8
; expect: buffer_load_dword .* offen offset:8 glc
define i32 @stored_and_loaded(ptr addrspace(1) inreg %p, i32 %i, i32 %x) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %p, i16 0, i64 64, i32 131072)
  %at = add i32 %i, 8
  call void @llvm.amdgcn.raw.ptr.buffer.store(i32 %x, ptr addrspace(8) %buffer, i32 %at, i32 0, i32 0)
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %at, i32 0, i32 1)
  ret i32 %r
}

; expect: v_xor_b32 v\d+, s\d+, v\d+
define i32 @assembled(i32 %x, i32 inreg %y) {
  %r = call i32 asm "v_xor_b32 $0, $2, $1", "=v,v,s"(i32 %x, i32 %y)
  ret i32 %r
}

; expect: s_swappc_b64
define void @through_pointer(ptr inreg %callee, ptr addrspace(1) %p) {
  call void %callee()
  store i32 0, ptr addrspace(1) %p
  ret void
}

; expect: global_atomic_add_x2 v\[0:1\], v\[2:3\], off
define void @count(ptr addrspace(1) %p, i64 %n) {
  %unused = atomicrmw add ptr addrspace(1) %p, i64 %n syncscope("agent") monotonic, !amdgpu.no.remote.memory !{}
  ret void
}

; expect: v_mul_f32\w*
; expect: global_store_short_d16_hi
define void @scale_bfloat(ptr addrspace(1) %p) {
  %x = load bfloat, ptr addrspace(1) %p
  %r = fmul bfloat %x, 3.0
  store bfloat %r, ptr addrspace(1) %p
  ret void
}

; expect: v_rsq_f16\w*
; expect: v_frexp_exp_\w+
define i16 @exponent_of_inverse_root(half %x) {
  %root = call half @llvm.amdgcn.rsq(half %x)
  %r = call i16 @llvm.amdgcn.frexp.exp.i16.f16(half %root)
  ret i16 %r
}
