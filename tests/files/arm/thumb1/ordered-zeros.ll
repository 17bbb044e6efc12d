; These put -0 below 0, which the C library's fmin and fmax need not.

; run: greater(-0.0, 0.0) == 0.0
; run: greater(0.0, -0.0) == 0.0
; run: greater(1.0, nan) == nan
define float @greater(float %a, float %b) {
  %r = call float @llvm.maximum(float %a, float %b)
  ret float %r
}

; run: lesser_number(-0.0, 0.0) == -0.0
; run: lesser_number(0.0, -0.0) == -0.0
; run: lesser_number(nan, 2.0) == 2.0
; run: lesser_number(2.0, nan) == 2.0
; run: lesser_number(nan, nan) == nan
define double @lesser_number(double %a, double %b) {
  %r = call double @llvm.minimumnum(double %a, double %b)
  ret double %r
}
