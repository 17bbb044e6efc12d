; compare-all:

; The load is needed on both sides of the `or`, so it may wait only for what comes before both.
; reject(aarch64): cset
define i32 @either_pair(ptr %p, i32 %a, i32 %b) {
entry:
  %x = load i32, ptr %p
  %first = icmp slt i32 %a, 0
  %second = icmp slt i32 %x, %b
  %left = and i1 %first, %second
  %third = icmp sgt i32 %b, 0
  %fourth = icmp ugt i32 %x, %a
  %right = and i1 %third, %fourth
  %any = or i1 %left, %right
  br i1 %any, label %yes, label %no
yes:
  store volatile i32 %a, ptr %p
  ret i32 1
no:
  store volatile i8 3, ptr %p
  ret i32 %b
}
