; Six bits out of the middle of an i16. The field ends below bit 16, so the
; unspecified top half of the register cannot reach the result.
;   v_bfe_u32 v0, v0, 5, 6
;   s_setpc_b64 s[30:31]
; count: <= 2
define i16 @field_of_halfword(i16 %word) nounwind {
  %down = lshr i16 %word, 5
  %field = and i16 %down, 63
  ret i16 %field
}
