; LLVM's passes would divide most of these wrongly, in single precision. `eqsel check` compares with what is written here.

; expect: v_mul_hi_u32
define i32 @quotient_of_24_bits(i32 %a, i32 %b) {
  %low = and i32 %a, 63
  %x = or i32 %low, 16777152
  %few = and i32 %b, 31
  %y = add i32 %few, 1
  %quotient = udiv i32 %x, %y
  ret i32 %quotient
}

; expect: v_mul_hi_u32
define i24 @remainder_of_24_bits(i24 %x, i24 %b) {
  %y = or i24 %b, 1
  %remainder = urem i24 %x, %y
  ret i24 %remainder
}

; reject: v_mul_hi_u32
define i32 @quotient_of_22_bits(i32 %a, i32 %b) {
  %x = and i32 %a, 4194303
  %y = and i32 %b, 4194303
  %quotient = udiv i32 %x, %y
  ret i32 %quotient
}

define i32 @most_negative_nibble_over_minus_one(i4 %a, i2 %b) {
  %x = sext i4 %a to i32
  %odd = or i2 %b, 1
  %y = sext i2 %odd to i32
  %quotient = sdiv i32 %x, %y
  ret i32 %quotient
}

define <2 x i16> @most_negative_lanes_over_minus_one(i2 %a, i2 %b) {
  %x = sext i2 %a to i16
  %y = sext i2 %b to i16
  %xs = insertelement <2 x i16> splat (i16 -1), i16 %x, i32 0
  %ys = insertelement <2 x i16> splat (i16 1), i16 %y, i32 0
  %quotients = sdiv <2 x i16> %xs, %ys
  ret <2 x i16> %quotients
}

define i64 @most_negative_word_over_minus_one(i32 %a, i2 %b) {
  %x = sext i32 %a to i64
  %y = sext i2 %b to i64
  %quotient = sdiv i64 %x, %y
  ret i64 %quotient
}

; count: <= 32
define i64 @doublewords_that_fit_words(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %quotient = udiv i64 %x, %y
  ret i64 %quotient
}
