; -40 needs a register here but 40 is an inline constant, so subtract instead.
;   v_sub_i32 v0, v0, 40 clamp
;   s_setpc_b64 s[30:31]
; count: <= 2
define i32 @saturating_step_down(i32 %level) nounwind {
  %lower = call i32 @llvm.sadd.sat.i32(i32 %level, i32 -40)
  ret i32 %lower
}
