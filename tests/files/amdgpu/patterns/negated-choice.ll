; The negation of a float select fits in the source modifiers of the select.
;   v_cmp_lt_i32_e32 vcc, 7, v2
;   v_cndmask_b32_e64 v0, -v1, -v0, vcc
;   s_setpc_b64 s[30:31]
; count: <= 3
define float @negated_choice(float %far, float %near, i32 %level) nounwind {
  %high = icmp sgt i32 %level, 7
  %chosen = select i1 %high, float %far, float %near
  %flipped = fneg float %chosen
  ret float %flipped
}
