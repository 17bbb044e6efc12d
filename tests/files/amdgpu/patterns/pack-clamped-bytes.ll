; Clamps two signed halfwords to 0..255 and packs the two bytes.
;   v_sat_pk_u8_i16_e32 v0, v0
;   s_setpc_b64 s[30:31]
; count: <= 2
define i16 @pack_clamped_bytes(<2 x i16> %pixels) nounwind {
  %floor = call <2 x i16> @llvm.smax.v2i16(<2 x i16> %pixels, <2 x i16> zeroinitializer)
  %both = call <2 x i16> @llvm.smin.v2i16(<2 x i16> %floor, <2 x i16> splat (i16 255))
  %bytes = trunc <2 x i16> %both to <2 x i8>
  %packed = bitcast <2 x i8> %bytes to i16
  ret i16 %packed
}
