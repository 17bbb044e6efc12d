; A shift leaves the last bit that it drops in the carry.
; compare-all:

; expect: lsrs
; reject: tst
define i32 @feedback(i32 %state, i32 %taps) {
  %half = lshr i32 %state, 1
  %low = and i32 %state, 1
  %even = icmp eq i32 %low, 0
  %mixed = xor i32 %half, %taps
  %next = select i1 %even, i32 %half, i32 %mixed
  ret i32 %next
}

; expect: lsls
; reject: cmp|cmn
define i32 @feedback_from_the_top(i32 %state, i32 %taps) {
  %twice = shl i32 %state, 1
  %top = icmp slt i32 %state, 0
  %mixed = xor i32 %twice, %taps
  %next = select i1 %top, i32 %mixed, i32 %twice
  ret i32 %next
}

; expect: lsls
; reject: tst
define i32 @last_of_several(i32 %x, i32 %y) {
  %shifted = shl i32 %x, 5
  %bit = and i32 %x, u0x8000000
  %set = icmp ne i32 %bit, 0
  %mixed = xor i32 %shifted, %y
  %r = select i1 %set, i32 %mixed, i32 %shifted
  ret i32 %r
}

; reject: lsrs
define i32 @another_bit(i32 %x, i32 %y) {
  %shifted = lshr i32 %x, 2
  %bit = and i32 %x, 1
  %set = icmp ne i32 %bit, 0
  %mixed = xor i32 %shifted, %y
  %r = select i1 %set, i32 %mixed, i32 %shifted
  ret i32 %r
}
