; -(a + b) becomes (-a) + (-b) through source modifiers. Condition: the add is nsz.

; count: <= 2
define float @single(float %a, float %b) nounwind {
  %s = fadd nsz float %a, %b
  %r = fneg float %s
  ret float %r
}

; count: <= 2
define double @operand_already_negated(double %a, double %b) nounwind {
  %n = fneg double %a
  %s = fadd nsz double %n, %b
  %r = fneg double %s
  ret double %r
}

; count: <= 2
define half @inline_constant(half %a) nounwind {
  %s = fadd nsz half %a, 4.0
  %r = fneg half %s
  ret half %r
}

; With b = -a the result must be -0.0.
; count: <= 3
define float @signed_zeros_illegal(float %a, float %b) nounwind {
  %s = fadd float %a, %b
  %r = fneg float %s
  ret float %r
}
