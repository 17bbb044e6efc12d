; flags: -mcpu=gfx1201

; expect: s_barrier_signal -1
; expect: s_barrier_wait -1
; expect: .*ttmp9.*
; expect: .*ttmp7.*
define amdgpu_kernel void @groups(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %y
  call void @llvm.amdgcn.s.barrier()
  %both = add i32 %x, %z
  store i32 %both, ptr addrspace(1) %at
  ret void
}

; expect: global_load_b32 .* offset:8388604
define i32 @far(ptr addrspace(1) %p) {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 8388604
  %r = load i32, ptr addrspace(1) %at
  ret i32 %r
}

; expect: s_mul_f32
; expect: s_cvt_i32_f32
; expect: s_mul_u64
define i64 @on_the_scalar_unit(float inreg %a, float inreg %b, i64 inreg %c) {
  %product = fmul float %a, %b
  %whole = call i32 @llvm.fptosi.sat(float %product)
  %wide = sext i32 %whole to i64
  %r = mul i64 %wide, %c
  ret i64 %r
}

; expect: v_wmma_f32_16x16x16_f16 v\[\d+:\d+\], v\[0:3\], v\[4:7\], v\[8:15\]
define <8 x float> @tile(<8 x half> %a, <8 x half> %b, <8 x float> %c) {
  %r = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> %a, <8 x half> %b, <8 x float> %c)
  ret <8 x float> %r
}

; expect: buffer_load_b64 .*, null offen offset:16
define <2 x i32> @from_buffer(ptr addrspace(8) inreg %buffer, i32 %i) {
  %at = add i32 %i, 16
  %r = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %at, i32 0, i32 0)
  ret <2 x i32> %r
}
