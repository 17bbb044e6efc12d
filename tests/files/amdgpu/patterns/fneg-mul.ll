; -(a * b) becomes a * (-b), or cancels a negated operand. Condition: always valid for fmul; the legacy multiply needs nsz, as its zero product is always +0.

; count: <= 2
define float @single(float %a, float %b) nounwind {
  %m = fmul float %a, %b
  %r = fneg float %m
  ret float %r
}

; count: <= 2
define double @operand_already_negated(double %a, double %b) nounwind {
  %n = fneg double %a
  %m = fmul double %n, %b
  %r = fneg double %m
  ret double %r
}

; count: <= 2
define float @legacy(float %a, float %b) nounwind {
  %m = call nsz float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  %r = fneg nsz float %m
  ret float %r
}

; With a = 0 the product is +0.0 for either sign of b, and the result must be -0.0.
; count: <= 3
define float @legacy_signed_zeros_illegal(float %a, float %b) nounwind {
  %m = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  %r = fneg float %m
  ret float %r
}

declare float @llvm.amdgcn.fmul.legacy(float, float)
