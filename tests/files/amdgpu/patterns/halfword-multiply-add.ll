; A low halfword times a high halfword, plus a word. The operand selectors
; pick the halves.
;   v_mad_u32_u16 v0, v0, v1, v2 op_sel:[0,1,0,0]
;   s_setpc_b64 s[30:31]
; count: <= 2
define i32 @halfword_multiply_add(i32 %coords, i32 %shape, i32 %base) nounwind {
  %row = and i32 %coords, 65535
  %pitch = lshr i32 %shape, 16
  %span = mul i32 %row, %pitch
  %place = add i32 %span, %base
  ret i32 %place
}
