; x * (y + 1) becomes x * y + x, a multiply-add. Condition: the addend is exactly 1; done for divergent values.

; count: <= 2
define i32 @sum_on_the_right(i32 %x, i32 %y) nounwind {
  %s = add i32 %y, 1
  %r = mul i32 %x, %s
  ret i32 %r
}

; count: <= 2
define i16 @sum_on_the_left(i16 %x, i16 %y) nounwind {
  %s = add i16 %y, 1
  %r = mul i16 %s, %x
  ret i16 %r
}

; count: <= 6
define i64 @doubleword(i64 %x, i64 %y) nounwind {
  %s = add i64 %y, 1
  %r = mul i64 %x, %s
  ret i64 %r
}

; count: <= 3
define i32 @add_two_illegal(i32 %x, i32 %y) nounwind {
  %s = add i32 %y, 2
  %r = mul i32 %x, %s
  ret i32 %r
}
