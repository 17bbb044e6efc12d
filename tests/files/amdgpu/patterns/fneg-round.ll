; A negated narrowing conversion negates its input instead, or cancels a negated input. Condition: always valid under round-to-nearest.

; count: <= 2
define float @double_to_float(double %a) nounwind {
  %t = fptrunc double %a to float
  %r = fneg float %t
  ret float %r
}

; count: <= 2
define half @float_to_half(float %a) nounwind {
  %t = fptrunc float %a to half
  %r = fneg half %t
  ret half %r
}

; count: <= 2
define float @negated_twice(double %a) nounwind {
  %n = fneg double %a
  %t = fptrunc double %n to float
  %r = fneg float %t
  ret float %r
}
