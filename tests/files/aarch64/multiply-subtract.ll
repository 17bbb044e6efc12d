; expect: msub
; reject: mul|sub
; count: 2
; run: remaining(100, 7, 6) == 58
; run: remaining(0, 1, 1) == -1
; compare:
define i32 @remaining(i32 %total, i32 %count, i32 %each) {
  %used = mul i32 %count, %each
  %left = sub i32 %total, %used
  ret i32 %left
}

; The product is on the wrong side.
; reject: msub w0, w1, w2, w0
; compare:
define i32 @excess(i32 %total, i32 %count, i32 %each) {
  %used = mul i32 %count, %each
  %over = sub i32 %used, %total
  ret i32 %over
}
