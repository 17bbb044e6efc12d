; -(a * b + c) becomes a * (-b) + (-c), for fused and unfused multiply-add. Condition: the multiply-add is nsz.

; count: <= 2
define float @single(float %a, float %b, float %c) nounwind {
  %m = call nsz float @llvm.fma.f32(float %a, float %b, float %c)
  %r = fneg float %m
  ret float %r
}

; count: <= 2
define double @operands_already_negated(double %a, double %b, double %c) nounwind {
  %x = fneg double %a
  %z = fneg double %c
  %m = call nsz double @llvm.fma.f64(double %x, double %b, double %z)
  %r = fneg double %m
  ret double %r
}

; count: <= 2
define float @unfused(float %a, float %b, float %c) nounwind "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %m = call nsz float @llvm.fmuladd.f32(float %a, float %b, float %c)
  %r = fneg float %m
  ret float %r
}

; With c = -(a * b) the result must be -0.0.
; count: <= 3
define float @signed_zeros_illegal(float %a, float %b, float %c) nounwind {
  %m = call float @llvm.fma.f32(float %a, float %b, float %c)
  %r = fneg float %m
  ret float %r
}

declare double @llvm.fma.f64(double, double, double)
declare float @llvm.fma.f32(float, float, float)
declare float @llvm.fmuladd.f32(float, float, float)
