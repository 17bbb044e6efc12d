; pass: widen
; compare-all:

; Both loads extend for nothing, and the comparison then need not.
; expect: phi:i32
; reject: phi:i8
define i1 @loaded_bytes(i1 %which, ptr %p, ptr %q) {
  br i1 %which, label %left, label %right
left:
  %a = load volatile i8, ptr %p
  br label %done
right:
  %b = load i8, ptr %q
  br label %done
done:
  %byte = phi i8 [%a, %left], [%b, %right]
  %small = icmp ult i8 %byte, 100
  ret i1 %small
}
