; -max(a, b) becomes min(-a, -b), and the reverse. Condition: always valid; skipped when a negated constant stops being inline.

; count: <= 2
define float @max_to_min(float %a, float %b) nounwind {
  %m = call float @llvm.maxnum.f32(float %a, float %b)
  %r = fneg float %m
  ret float %r
}

; count: <= 2
define double @min_to_max_constant(double %a) nounwind {
  %m = call double @llvm.minnum.f64(double %a, double 2.0)
  %r = fneg double %m
  ret double %r
}

; count: <= 5
define float @nan_propagating(float %a, float %b) nounwind {
  %m = call float @llvm.minimum.f32(float %a, float %b)
  %r = fneg float %m
  ret float %r
}

; -0.0 is not an inline constant.
; count: <= 3
define float @zero_constant_unprofitable(float %a) nounwind {
  %m = call float @llvm.maxnum.f32(float %a, float 0.0)
  %r = fneg float %m
  ret float %r
}

declare double @llvm.minnum.f64(double, double)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minimum.f32(float, float)
