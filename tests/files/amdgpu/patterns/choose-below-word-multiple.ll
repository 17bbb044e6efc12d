; The bound is 5 * 2^32, so the upper word alone decides the compare.
;   v_cmp_gt_u32_e32 vcc, 5, v1
;   v_cndmask_b32_e32 v0, v3, v2, vcc
;   s_setpc_b64 s[30:31]
; count: <= 3
define i32 @choose_below_word_multiple(i64 %size, i32 %small, i32 %large) nounwind {
  %fits = icmp ult i64 %size, 21474836480
  %chosen = select i1 %fits, i32 %small, i32 %large
  ret i32 %chosen
}
