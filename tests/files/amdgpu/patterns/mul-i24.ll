; A multiply of small signed values uses the 24-bit multiplier, with its high half for i64. Condition: both operands fit 24 signed bits; done for divergent values.

; count: <= 3
define i32 @sign_extended_and_shifted(i32 %a, i32 %b) nounwind {
  %x.up = shl i32 %a, 8
  %x = ashr i32 %x.up, 8
  %y = ashr i32 %b, 8
  %r = mul i32 %x, %y
  ret i32 %r
}

; count: <= 3
define i32 @negative_constant(i16 %a) nounwind {
  %x = sext i16 %a to i32
  %r = mul i32 %x, -8388605
  ret i32 %r
}

; count: <= 3
define i64 @doubleword(i64 %a, i64 %b) nounwind {
  %x.up = shl i64 %a, 40
  %x = ashr i64 %x.up, 40
  %y.up = shl i64 %b, 40
  %y = ashr i64 %y.up, 40
  %r = mul i64 %x, %y
  ret i64 %r
}

; An unsigned 24-bit value needs 25 signed bits.
; count: <= 4
define i32 @mixed_signs_illegal(i32 %a, i32 %b) nounwind {
  %x = ashr i32 %a, 8
  %y = lshr i32 %b, 8
  %r = mul i32 %x, %y
  ret i32 %r
}
