; flags: -mcpu=gfx1100
; Three bytes from two words and one zero byte: a single byte permute.
;   v_perm_b32 v0, v1, v0, 0x50c03
;   s_setpc_b64 s[30:31]
; count: <= 2
define i32 @gather_bytes_with_gap(i32 %first, i32 %second) nounwind {
  %byte0 = lshr i32 %first, 24
  %moved = shl i32 %second, 8
  %byte2 = and i32 %moved, 16711680
  %byte3 = shl i32 %first, 24
  %part = or i32 %byte0, %byte2
  %word = or i32 %part, %byte3
  ret i32 %word
}
