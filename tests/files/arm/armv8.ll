; Instructions that only later processors have.
; flags: -mcpu=cortex-a57
; compare-all:

; expect: udiv
; expect: mls
; count: 3
; compare: %b in 1..1000
define i32 @remainder(i32 %a, i32 %b) {
  %r = urem i32 %a, %b
  ret i32 %r
}

; expect: vrintm.f64
; count: 2
; compare: no
; run: round_down(-1.5) == -2.0
define double @round_down(double %a) {
  %r = call double @llvm.floor.f64(double %a)
  ret double %r
}

; expect: vfma.f32
; count: 2
define float @fused(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %b, float %c, float %a)
  ret float %r
}

; expect: lda
; count: 2
define i32 @acquire(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}
