; Keeps the low (count mod 32) bits. The extract reads only five bits of its
; width, so masking the count is redundant.
;   v_bfe_u32 v0, v0, 0, v1
;   s_setpc_b64 s[30:31]
; count: <= 2
define i32 @keep_low_bits(i32 %bits, i32 %count) nounwind {
  %n = and i32 %count, 31
  %above = shl i32 -1, %n
  %ones = xor i32 %above, -1
  %kept = and i32 %ones, %bits
  ret i32 %kept
}
