; This puts -0 below 0, which the C library's fmaxl need not.

; run: greater_quad(-0.0, 0.0) == 0.0
; run: greater_quad(0.0, -0.0) == 0.0
define double @greater_quad(double %a, double %b) {
  %x = fpext double %a to fp128
  %y = fpext double %b to fp128
  %z = call fp128 @llvm.maximum(fp128 %x, fp128 %y)
  %r = fptrunc fp128 %z to double
  ret double %r
}
