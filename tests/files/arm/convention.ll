; Where arguments arrive, and what is left to LLVM.
; compare-all:

; expect: vneg.f32 s0, s1
define float @single_fills_a_gap(float %a, double %b, float %c) {
  %r = fneg float %c
  ret float %r
}

; expect: v?ldr .*sp, #8
define float @gap_closes_after_the_stack(float %a, double %d0, double %d1, double %d2, double %d3, double %d4, double %d5, double %d6, double %d7, float %c) {
  %r = fneg float %c
  ret float %r
}

; expect: adds .*r2
define i64 @pair_skips_a_register(i32 %a, i64 %b, i32 %c) {
  %z = zext i32 %c to i64
  %r = add i64 %b, %z
  ret i64 %r
}

define i64 @pair_on_the_stack(i32 %a, i32 %b, i32 %c, i64 %d, i8 signext %e, i64 %f) {
  %z = sext i8 %e to i64
  %s = add i64 %d, %z
  %r = xor i64 %s, %f
  ret i64 %r
}

; expect: vneg.f32 s0, s4
; compare: no
define float @aggregate_stays_together(float %a, double %b, { float, float } %c) {
  %x = extractvalue { float, float } %c, 0
  %r = fneg float %x
  ret float %r
}

; expect: eor .*r3
; expect: ldr .*\[sp\]
; compare: no
define i32 @array_straddles_the_stack(i32 %a, i32 %b, i32 %c, [2 x i32] %d) {
  %x = extractvalue [2 x i32] %d, 0
  %y = extractvalue [2 x i32] %d, 1
  %r = xor i32 %x, %y
  ret i32 %r
}

; expect: mov r0, r2
; expect: mov r1, r3
; compare: no
define arm_aapcscc double @base_standard(i32 %a, double %b) {
  ret double %b
}

; compare: no
define i32 @variadic(i32 %a, ...) {
  ret i32 %a
}

; One module may have both instruction sets.
; expect: adds r0, #200
define i32 @thumb(i32 %a) "target-features"="+thumb-mode" {
  %sum = add i32 %a, 200
  ret i32 %sum
}

define internal i32 @weigh_six(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) noinline {
  %ab = sub i32 %a, %b
  %scaled = mul i32 %e, 100
  %ef = add i32 %scaled, %f
  %r = add i32 %ab, %ef
  ret i32 %r
}

; reject: bl
; run: jumps_with_swapped_stack(9, 2, 0, 0, 3, 4) == 410
define i32 @jumps_with_swapped_stack(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
  %r = tail call i32 @weigh_six(i32 %a, i32 %b, i32 %c, i32 %d, i32 %f, i32 %e)
  ret i32 %r
}

; count: 1
; run: jumps_with_same_stack(9, 2, 0, 0, 3, 4) == 311
define i32 @jumps_with_same_stack(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
  %r = tail call i32 @weigh_six(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f)
  ret i32 %r
}

; expect: bl
; run: needs_more_stack(9, 2, 0, 0, 3) == 310
define i32 @needs_more_stack(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
  %r = tail call i32 @weigh_six(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %e)
  ret i32 %r
}
