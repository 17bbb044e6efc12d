; A multiply of small unsigned values uses the 24-bit multiplier, with its high half for i64. Condition: both operands fit 24 unsigned bits; done for divergent values.

; count: <= 3
define i32 @masked_and_shifted(i32 %a, i32 %b) nounwind {
  %x = and i32 %a, 16777215
  %y = lshr i32 %b, 8
  %r = mul i32 %x, %y
  ret i32 %r
}

; count: <= 3
define i32 @large_constant(i16 %a) nounwind {
  %x = zext i16 %a to i32
  %r = mul i32 16777213, %x
  ret i32 %r
}

; count: <= 3
define i64 @doubleword(i64 %a, i64 %b) nounwind {
  %x = and i64 %a, 16777215
  %y = and i64 %b, 16777215
  %r = mul i64 %x, %y
  ret i64 %r
}

; count: <= 4
define i32 @twenty_five_bits_illegal(i32 %a, i32 %b) nounwind {
  %x = and i32 %a, 33554431
  %y = lshr i32 %b, 8
  %r = mul i32 %x, %y
  ret i32 %r
}
