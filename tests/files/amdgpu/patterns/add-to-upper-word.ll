; The low word of the addend is zero, so nothing carries and one 32-bit add does it.
;   v_add_u32_e32 v1, v1, v2
;   s_setpc_b64 s[30:31]
; count: <= 2
define i64 @add_to_upper_word(i64 %stamp, i32 %epochs) nounwind {
  %wide = zext i32 %epochs to i64
  %upper = shl i64 %wide, 32
  %later = add i64 %stamp, %upper
  ret i64 %later
}
