; Each kind of value crosses a call from LLVM's code into ours, and back.
; compare-all:

; run: narrow(-128, 255, true) == 127
define signext i16 @narrow(i8 signext %a, i8 zeroext %b, i1 %add) {
  %wide_a = sext i8 %a to i16
  %wide_b = zext i8 %b to i16
  %sum = add i16 %wide_a, %wide_b
  %result = select i1 %add, i16 %sum, i16 %wide_a
  ret i16 %result
}

; run: floats(1.5, -4) == -6
; run: floats(inf, 0) == nan
define double @floats(float %a, double %b) {
  %wide = fpext float %a to double
  %product = fmul double %wide, %b
  ret double %product
}

; run: pair(0xffffffff, 2) == {1, true}
define { i32, i1 } @pair(i32 %a, i32 %b) {
  %sum = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  ret { i32, i1 } %sum
}

; run: swap(16, 1, 9) == 0x17161514
define i32 @swap(ptr %array, i32 %index, i32 %new) {
  %place = getelementptr i32, ptr %array, i32 %index
  %old = load i32, ptr %place
  store i32 %new, ptr %place
  ret i32 %old
}

; run: advance(16, 3) == 22
define ptr @advance(ptr %array, i32 %count) {
  %end = getelementptr i16, ptr %array, i32 %count
  ret ptr %end
}

; compare: %amount in 0..63
define i64 @shift(i64 %value, i64 %amount) {
  %shifted = ashr i64 %value, %amount
  ret i64 %shifted
}

define i64 @on_the_stack(i32 %a, i64 %b, i32 %c, i64 %d, i8 %e, i64 %f, i32 %g, i64 %h, i16 %i, i64 %j) {
  %wide = zext i16 %i to i64
  %near = xor i64 %h, %wide
  %far = sub i64 %near, %j
  ret i64 %far
}

; compare:
define <3 x float> @three_floats(<3 x float> %a, float %between, <3 x float> %b) {
  %turned = shufflevector <3 x float> %a, <3 x float> %b, <3 x i32> <i32 2, i32 5, i32 3>
  %r = insertelement <3 x float> %turned, float %between, i32 2
  ret <3 x float> %r
}

; compare:
define <3 x i16> @three_halfwords(<3 x i16> %a, <3 x i32> %b) {
  %narrow = trunc <3 x i32> %b to <3 x i16>
  %r = sub <3 x i16> %a, %narrow
  ret <3 x i16> %r
}

; LLVM passes it lane by lane.
; compare: no
define i32 @seven_words(<7 x i32> %a) {
  %r = extractelement <7 x i32> %a, i32 6
  ret i32 %r
}
