; The rules that came from a search, each beside a near miss.
; compare-all:

; expect: madd|mla
; count: 2
define i32 @times_successor(i32 %x, i32 %y) nounwind {
  %next = add i32 %x, 1
  %r = mul i32 %next, %y
  ret i32 %r
}

; count(aarch64): 2
define i64 @pronic(i64 %x) nounwind {
  %next = add i64 %x, 1
  %r = mul i64 %next, %x
  ret i64 %r
}

; expect: msub|mls
; count: 2
define i32 @times_complement(i32 %x, i32 %y) nounwind {
  %rest = sub i32 1, %x
  %r = mul i32 %y, %rest
  ret i32 %r
}

; run: two_further(3, 5) == 25
define i32 @two_further(i32 %x, i32 %y) nounwind {
  %next = add i32 %x, 2
  %r = mul i32 %next, %y
  ret i32 %r
}

; expect: ubfx
; count: 3
define i32 @remainder(i32 %bytes) nounwind {
  %words = lshr i32 %bytes, 2
  %count = add i32 %words, 1
  %r = and i32 %count, 7
  ret i32 %r
}

; count(aarch64): 3
define i64 @long_remainder(i64 %bytes) nounwind {
  %items = lshr i64 %bytes, 4
  %count = add i64 %items, -3
  %r = and i64 %count, 255
  ret i64 %r
}

; run: keeps_the_carry(-1) == 256
define i32 @keeps_the_carry(i32 %x) nounwind {
  %top = lshr i32 %x, 24
  %count = add i32 %top, 1
  %r = and i32 %count, 511
  ret i32 %r
}

; expect: [fv]nmul
; count: 2
; compare:
define float @negated_factor(float %x, float %y) {
  %negated = fneg float %y
  %product = fmul float %x, %negated
  ret float %product
}
