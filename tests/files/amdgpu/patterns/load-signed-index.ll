; Sign extension, scaling and the 64-bit add of an array index are one
; multiply-add. Fewer instructions, but the multiply is not full rate.
;   v_mad_i64_i32 v[0:1], s[4:5], v2, 4, v[0:1]
;   global_load_dword v0, v[0:1], off
;   s_waitcnt vmcnt(0)
;   s_setpc_b64 s[30:31]
; count: <= 3
define i32 @load_signed_index(ptr addrspace(1) %array, i32 %index) nounwind {
  %wide = sext i32 %index to i64
  %cell = getelementptr i32, ptr addrspace(1) %array, i64 %wide
  %value = load i32, ptr addrspace(1) %cell, align 4
  ret i32 %value
}
