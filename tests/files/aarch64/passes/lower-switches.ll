; pass: lower-switches
; compare-all: %x in -3..70

; count: 1 dispatch
; count: 1 branch
define i32 @dense(i32 %x, i32 %y) {
  switch i32 %x, label %other [
    i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %a  i32 5, label %b
    i32 6, label %c  i32 8, label %a  i32 9, label %b  i32 10, label %c  i32 11, label %d
    i32 12, label %a  i32 13, label %b  i32 14, label %c  i32 15, label %d  i32 16, label %a
  ]
a:
  ret i32 %y
b:
  %twice = shl i32 %y, 1
  ret i32 %twice
c:
  %flipped = xor i32 %y, 9
  ret i32 %flipped
d:
  %less = sub i32 %y, 4
  ret i32 %less
other:
  ret i32 0
}

; expect: shl:i64 partial
; reject: dispatch
define i32 @one_target(i32 %x, i32 %y) {
  switch i32 %x, label %other [i32 2, label %hit  i32 9, label %hit  i32 33, label %hit  i32 60, label %hit]
hit:
  ret i32 %y
other:
  ret i32 0
}

; The cases differ in one bit.
; expect: or:i32
; count: 1 branch
define i32 @twins(i32 %x, i32 %y) {
  switch i32 %x, label %other [i32 1, label %hit  i32 33, label %hit]
hit:
  ret i32 %y
other:
  ret i32 0
}
