; Adds a 32x32 product to a three-word accumulator. The multiply-add already
; reports the carry out of its 64-bit sum.
;   v_mad_u64_u32 v[0:1], vcc, v3, v4, v[0:1]
;   v_addc_co_u32_e32 v2, vcc, 0, v2, vcc
;   s_setpc_b64 s[30:31]
; count: <= 3
define { i64, i32 } @multiply_accumulate_with_carry(i64 %low, i32 %top, i32 %a, i32 %b) nounwind {
  %a64 = zext i32 %a to i64
  %b64 = zext i32 %b to i64
  %product = mul i64 %a64, %b64
  %sum = add i64 %product, %low
  %wrapped = icmp ult i64 %sum, %low
  %carry = zext i1 %wrapped to i32
  %newtop = add i32 %top, %carry
  %part = insertvalue { i64, i32 } zeroinitializer, i64 %sum, 0
  %all = insertvalue { i64, i32 } %part, i32 %newtop, 1
  ret { i64, i32 } %all
}
