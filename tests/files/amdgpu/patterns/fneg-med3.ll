; A negated median of three becomes the median of the negated operands. Condition: no operand is NaN.

; count: <= 2
define float @three_variables(float %a, float %b, float %c) nounwind {
  %m = call nnan float @llvm.amdgcn.fmed3.f32(float %a, float %b, float %c)
  %r = fneg float %m
  ret float %r
}

; count: <= 2
define half @constant_bounds(half %a) nounwind {
  %m = call nnan half @llvm.amdgcn.fmed3.f16(half %a, half -2.0, half 4.0)
  %r = fneg half %m
  ret half %r
}

; count: <= 4
define float @second_user(float %a, float %b, float %c, ptr addrspace(1) %p) nounwind {
  %m = call nnan float @llvm.amdgcn.fmed3.f32(float %a, float %b, float %c)
  %n = fneg float %m
  store float %n, ptr addrspace(1) %p, align 4
  %r = fmul float %m, 4.0
  ret float %r
}

; With a NaN operand the result is the minimum of the other two, which does not commute with negation.
; count: <= 3
define float @nan_operand_illegal(float %a, float %b, float %c) nounwind {
  %m = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float %c)
  %r = fneg float %m
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
declare half @llvm.amdgcn.fmed3.f16(half, half, half)
