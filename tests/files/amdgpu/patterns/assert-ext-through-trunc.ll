; A known extension of a truncated value is moved to the wide source, so re-extending it costs nothing. Condition: the argument is zeroext or signext, matching the extension.

; count: <= 1
define i32 @zero_extended_byte(i8 zeroext %x) nounwind {
  %r = zext i8 %x to i32
  ret i32 %r
}

; count: <= 2
define i32 @sign_extended_byte(i8 signext %x, i32 %y) nounwind {
  %w = sext i8 %x to i32
  %r = add i32 %w, %y
  ret i32 %r
}

; count: <= 1
define i32 @zero_extended_halfword(i16 zeroext %x) nounwind {
  %r = zext i16 %x to i32
  ret i32 %r
}

; count: <= 2
define i32 @other_extension_illegal(i8 signext %x) nounwind {
  %r = zext i8 %x to i32
  ret i32 %r
}
