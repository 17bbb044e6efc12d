; flags: -mcpu=neoverse-n1

; A rounded product of two fractions, which the optimiser has moved to the top of a doubleword.
; expect: madd w\d+
; reject: m(ul|add) x\d+
; compare:
define i16 @rounded_product(i16 %a, i16 %b) {
  %x = sext i16 %a to i64
  %y = sext i16 %b to i64
  %raised = shl i64 %x, 33
  %product = mul i64 %raised, %y
  %rounded = add i64 %product, 140737488355328
  %top = lshr i64 %rounded, 48
  %r = trunc i64 %top to i16
  ret i16 %r
}
