; A Cortex-M4 computes singles, and leaves doubles to the library. Other functions name processors that have less.
; compare-all:

; expect: vmul.f32
define float @single(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}

; The product goes from one routine to the next in core registers.
; expect: bl __aeabi_dmul
; expect: bl __aeabi_d(add|sub)
; reject: v\w+.f64
define double @doubles(double %a, double %b) {
  %product = fmul double %a, %b
  %negated = fneg double %product
  %r = fadd double %negated, 1.5
  ret double %r
}

; The C library, unlike the EABI's routines, takes VFP's registers.
; count: 1 (bl?|b.w) sqrt
; reject: vmov
define double @root(double %a) {
  %r = call double @llvm.sqrt.f64(double %a)
  ret double %r
}

; run: saturating(1.0e20) == 0x7fffffff
; run: saturating(nan) == 0
define i32 @saturating(double %a) {
  %r = call i32 @llvm.fptosi.sat.i32.f64(double %a)
  ret i32 %r
}

; expect: smlabb
define i32 @with_dsp(i16 %a, i16 %b, i32 %c) {
  %x = sext i16 %a to i32
  %y = sext i16 %b to i32
  %product = mul i32 %x, %y
  %r = add i32 %product, %c
  ret i32 %r
}

; reject: smlabb|sxtah
define i32 @without_dsp(i16 %a, i16 %b, i32 %c) "target-features"="-dsp" {
  %x = sext i16 %a to i32
  %y = sext i16 %b to i32
  %product = mul i32 %x, %y
  %sum = add i32 %product, %c
  %r = add i32 %sum, %x
  ret i32 %r
}

; expect: udiv
; reject: umull
define i32 @short_division(i32 %a) optsize {
  %r = udiv i32 %a, 7
  ret i32 %r
}

; expect: dmb sy
; expect: ldrex
; reject: dmb ish
define i32 @atomic(ptr %p, i32 %x) {
  %r = atomicrmw add ptr %p, i32 %x seq_cst
  ret i32 %r
}

@scale = internal global float 3.0

; reject: v?ldr\S* \w+, \.LCPI
define float @execute_only(float %a) optsize "target-features"="+execute-only" {
  %scale = load float, ptr @scale
  %product = fmul float %a, %scale
  %r = fadd float %product, 0x3FB99999A0000000
  ret float %r
}

; reject: movt
define float @no_movt() "target-features"="+no-movt" {
  %r = load float, ptr @scale
  ret float %r
}
