; pass: mark-repeats
; compare-all:

; expect: eq:i1 repeated
define i32 @subtracted_later(i32 %a, i32 %b, ptr %p) {
  %same = icmp eq i32 %a, %b
  br i1 %same, label %done, label %differ
differ:
  %difference = sub i32 %b, %a
  store i32 %difference, ptr %p
  ret i32 %a
done:
  ret i32 0
}

; reject: .* repeated
define i32 @other_operands(i32 %a, i32 %b, i32 %c, ptr %p) {
  %same = icmp eq i32 %a, %b
  br i1 %same, label %done, label %differ
differ:
  %difference = sub i32 %c, %a
  store i32 %difference, ptr %p
  ret i32 %a
done:
  ret i32 0
}
