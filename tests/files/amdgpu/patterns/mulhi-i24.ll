; The high word of a signed 32 x 32 product uses the 24-bit multiplier. Condition: both operands fit 24 signed bits.

; count: <= 3
define i32 @two_variables(i32 %a, i32 %b) nounwind {
  %u = ashr i32 %a, 8
  %v.up = shl i32 %b, 8
  %v = ashr i32 %v.up, 8
  %x = sext i32 %u to i64
  %y = sext i32 %v to i64
  %m = mul i64 %x, %y
  %h = ashr i64 %m, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}

; count: <= 3
define i32 @largest_constant(i32 %a) nounwind {
  %u = ashr i32 %a, 8
  %x = sext i32 %u to i64
  %m = mul i64 %x, 8388607
  %h = lshr i64 %m, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}

; count: <= 4
define i32 @twenty_five_bits_illegal(i32 %a, i32 %b) nounwind {
  %u = ashr i32 %a, 7
  %v = ashr i32 %b, 8
  %x = sext i32 %u to i64
  %y = sext i32 %v to i64
  %m = mul i64 %x, %y
  %h = ashr i64 %m, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}
