; flags: -mcpu=gfx1030

; expect: global_load_dword .* offset:2044
define i32 @near(ptr addrspace(1) %p) {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 2044
  %r = load i32, ptr addrspace(1) %at
  ret i32 %r
}

; An offset has twelve bits here, with its sign.
; reject: .* offset:2052
define i32 @far(ptr addrspace(1) %p) {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 2052
  %r = load i32, ptr addrspace(1) %at
  ret i32 %r
}

; A half leaves the rest of its register as it was.
; expect: v_cvt_f16_f32\w*
; expect: v_and_b32\w* v0, 0xffff, v0
define i32 @bits_of_half(float %x) {
  %h = fptrunc float %x to half
  %bits = bitcast half %h to i16
  %r = zext i16 %bits to i32
  ret i32 %r
}

; expect: v_fma_mix_f32 v0, v0, -v1, v2 op_sel:\[1,0,0\] op_sel_hi:\[1,1,0\]
define float @mixed(<2 x half> %a, half %b, float %sum) {
  %high = extractelement <2 x half> %a, i32 1
  %minus = fneg half %b
  %x = fpext half %high to float
  %y = fpext half %minus to float
  %r = call float @llvm.fma(float %x, float %y, float %sum)
  ret float %r
}

; expect: v_dot2_f32_f16
define float @contracted(<2 x half> %a, <2 x half> %b, float %sum) {
  %x = fpext <2 x half> %a to <2 x float>
  %y = fpext <2 x half> %b to <2 x float>
  %products = fmul contract <2 x float> %x, %y
  %r = call contract float @llvm.vector.reduce.fadd(float %sum, <2 x float> %products)
  ret float %r
}

; reject: v_dot2\w+
define float @rounded_at_each_step(<2 x half> %a, <2 x half> %b, float %sum) {
  %x = fpext <2 x half> %a to <2 x float>
  %y = fpext <2 x half> %b to <2 x float>
  %products = fmul <2 x float> %x, %y
  %r = call float @llvm.vector.reduce.fadd(float %sum, <2 x float> %products)
  ret float %r
}

; The sum stays packed around the loop.
; expect: v_pk_fma_f16
; reject: v_perm_b32|v_lshrrev_b32\w*
define <2 x half> @packed_sum(<2 x half> %x, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <2 x half> [ %x, %entry ], [ %more, %loop ]
  %more = call <2 x half> @llvm.fma(<2 x half> %sum, <2 x half> splat (half 0.5), <2 x half> %x)
  %next = add i32 %i, 1
  %last = and i32 %n, 3
  %done = icmp ugt i32 %next, %last
  br i1 %done, label %exit, label %loop
exit:
  ret <2 x half> %more
}
