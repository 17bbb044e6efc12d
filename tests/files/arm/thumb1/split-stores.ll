; The bytes of each word have tiles long before the wide value is expanded.
; count: 8 strb
define void @saturated(double %x, ptr %p) {
  %wide = call i64 @llvm.fptoui.sat.i64.f64(double %x)
  store i64 %wide, ptr %p, align 1
  ret void
}
