; pass: split-edges
; compare-all:

; count: 2 jump
define i32 @constant_on_edge(i32 %a, ptr %p) {
entry:
  %small = icmp slt i32 %a, 10
  br i1 %small, label %done, label %then
then:
  store i32 %a, ptr %p
  br label %done
done:
  %result = phi i32 [77, %entry], [%a, %then]
  ret i32 %result
}
