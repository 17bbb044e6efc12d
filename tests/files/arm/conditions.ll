; Conditional execution, and flags that several instructions share.
; flags: -mcpu=cortex-a9
; compare-all:

; expect: addlt
; count: 3
define i32 @add_if_less(i32 %a, i32 %b, i32 %c) {
  %k = icmp slt i32 %b, %c
  %s = select i1 %k, i32 %b, i32 0
  %r = add i32 %a, %s
  ret i32 %r
}

; count: 4
define i32 @both_equal(i32 %a, i32 %b, i32 %c, i32 %d) {
  %k = icmp eq i32 %b, %c
  %l = icmp eq i32 %d, 0
  %m = and i1 %k, %l
  %r = select i1 %m, i32 9, i32 %a
  ret i32 %r
}

; expect: clz
; count: 3
define i32 @is_zero(i32 %a) {
  %k = icmp eq i32 %a, 0
  %r = zext i1 %k to i32
  ret i32 %r
}

; expect: lsrs
; count: 3
define i32 @shift_sets_flags(i32 %a) {
  %s = lshr i32 %a, 3
  %k = icmp eq i32 %s, 0
  %r = select i1 %k, i32 77, i32 %s
  ret i32 %r
}

; The borrow must come from a - b, although b - a is there too.
define i32 @borrow_beside_opposite_difference(i32 %a, i32 %b, i32 %c, ptr %p) {
  %d = sub i32 %b, %a
  store i32 %d, ptr %p
  %k = icmp ult i32 %a, %b
  %z = zext i1 %k to i32
  %t = sub i32 %c, %d
  %r = sub i32 %t, %z
  ret i32 %r
}

; expect: (sb|rs)cs
; count: <= 5
define i32 @long_less(i64 %a, i64 %b) {
  %k = icmp slt i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}
