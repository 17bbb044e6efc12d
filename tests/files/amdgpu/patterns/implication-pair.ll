; ~premise | outcome on two elements: a bit select between outcome and all ones.
;   v_bfi_b32 v0, v0, v2, -1
;   v_bfi_b32 v1, v1, v3, -1
;   s_setpc_b64 s[30:31]
; count: <= 3
define <2 x i32> @implication_pair(<2 x i32> %premise, <2 x i32> %outcome) nounwind {
  %unmet = xor <2 x i32> %premise, splat (i32 -1)
  %holds = or <2 x i32> %unmet, %outcome
  ret <2 x i32> %holds
}
