; Clears a bit chosen at run time in a uniform word.
;   s_bitset0_b32 s16, s17
;   v_mov_b32_e32 v0, s16
;   s_setpc_b64 s[30:31]
; count: <= 3
define i32 @uniform_clear_bit(i32 inreg %busy, i32 inreg %slot) nounwind {
  %place = and i32 %slot, 31
  %bit = shl i32 1, %place
  %rest = xor i32 %bit, -1
  %freed = and i32 %busy, %rest
  ret i32 %freed
}
