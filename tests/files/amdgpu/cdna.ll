; flags: -mcpu=gfx942

; expect: v_pk_fma_f32 .*op_sel.*
; count: <= 3
define <2 x float> @scaled_pair(<2 x float> %x, <2 x float> %by, <2 x float> %sum) {
  %high = shufflevector <2 x float> %by, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %r = call <2 x float> @llvm.fma(<2 x float> %x, <2 x float> %high, <2 x float> %sum)
  ret <2 x float> %r
}

; expect: v_lshl_add_u64 .*, 4, .*
define i64 @sixteen_times(i64 %i, i64 %base) {
  %scaled = shl i64 %i, 4
  %r = add i64 %scaled, %base
  ret i64 %r
}

; The instruction shifts by at most four.
; reject: v_lshl_add_u64 .*, 5, .*
define i64 @thirty_two_times(i64 %i, i64 %base) {
  %scaled = shl i64 %i, 5
  %r = add i64 %scaled, %base
  ret i64 %r
}

; The double arrives in an odd register.
; expect: v_add_f64 v\[0:1\], v\[\d*[02468]:\d+\], 1.0
define double @aligned_pair(i32 %unused, double %x) {
  %r = fadd double %x, 1.0
  ret double %r
}

; expect: v_mfma_f32_16x16x16_f16 .* cbsz:1 abid:2 blgp:3
define <4 x float> @small_tile(<4 x half> %a, <4 x half> %b, <4 x float> %c) {
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 1, i32 2, i32 3)
  ret <4 x float> %r
}

; expect: v_mfma_f32_32x32x1_2b_f32 [av]\[\d+:\d+\], .*
define void @largest_tile(ptr addrspace(1) %p, float %a, float %b) {
  %c = load <32 x float>, ptr addrspace(1) %p
  %r = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %c, i32 0, i32 0, i32 0)
  store <32 x float> %r, ptr addrspace(1) %p
  ret void
}

; expect: global_atomic_add_f64 v\[0:1\], v\[2:3\], off
; expect: global_atomic_pk_add_f16 v\d+, v\[0:1\], .* sc0
define <2 x half> @float_atomics(ptr addrspace(1) %p, double %x, <2 x half> %y) {
  %unused = atomicrmw fadd ptr addrspace(1) %p, double %x syncscope("agent") monotonic
  %old = atomicrmw fadd ptr addrspace(1) %p, <2 x half> %y syncscope("agent") monotonic
  ret <2 x half> %old
}

; expect: v_dot4_i32_i8
; count: <= 4
define i32 @signed_bytes(i32 %a, i32 %b, i32 %sum) {
  %x = bitcast i32 %a to <4 x i8>
  %y = bitcast i32 %b to <4 x i8>
  %wide.x = sext <4 x i8> %x to <4 x i32>
  %wide.y = sext <4 x i8> %y to <4 x i32>
  %products = mul <4 x i32> %wide.x, %wide.y
  %dot = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  %r = add i32 %dot, %sum
  ret i32 %r
}

; reject: v_dot4\w+
define i32 @one_byte_twice(i32 %a, i32 %b) {
  %all.x = bitcast i32 %a to <4 x i8>
  %all.y = bitcast i32 %b to <4 x i8>
  %x = shufflevector <4 x i8> %all.x, <4 x i8> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 1>
  %y = shufflevector <4 x i8> %all.y, <4 x i8> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 1>
  %wide.x = sext <4 x i8> %x to <4 x i32>
  %wide.y = sext <4 x i8> %y to <4 x i32>
  %products = mul <4 x i32> %wide.x, %wide.y
  %dot = call i32 @llvm.vector.reduce.add(<4 x i32> %products)
  ret i32 %dot
}
