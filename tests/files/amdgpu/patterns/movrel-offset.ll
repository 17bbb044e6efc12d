; flags: -mcpu=gfx700
; A constant added to a dynamic vector index moves into the register number of the indexed move. Condition: the rest of the index cannot turn negative: constant <= 0, sign bit known zero, or a disjoint or.

; count: <= 3
define float @extract_masked_index(<16 x float> %v, i32 inreg %i) nounwind {
  %b = and i32 %i, 7
  %k = add i32 %b, 5
  %r = extractelement <16 x float> %v, i32 %k
  ret float %r
}

; count: <= 3
define <16 x float> @insert_disjoint_or(<16 x float> %v, float %x, i32 inreg %i) nounwind {
  %b = shl i32 %i, 2
  %k = or i32 %b, 3
  %r = insertelement <16 x float> %v, float %x, i32 %k
  ret <16 x float> %r
}

; count: <= 3
define float @extract_negative_constant(<16 x float> %v, i32 inreg %i) nounwind {
  %k = add i32 %i, -2
  %r = extractelement <16 x float> %v, i32 %k
  ret float %r
}

; i = -5 is a valid input, and would be a negative register index.
; count: <= 3
define float @unknown_sign_illegal(<16 x float> %v, i32 inreg %i) nounwind {
  %k = add i32 %i, 5
  %r = extractelement <16 x float> %v, i32 %k
  ret float %r
}
