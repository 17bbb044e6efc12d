; pass: split-edges
; compare-all:

; count: 2 jump
define i32 @rare(i32 %a, ptr %p) {
entry:
  %small = icmp slt i32 %a, 10
  br i1 %small, label %done, label %then, !prof !{!"branch_weights", i32 1, i32 99}
then:
  store i32 %a, ptr %p
  br label %done
done:
  %result = phi i32 [77, %entry], [%a, %then]
  ret i32 %result
}

; count: 1 jump
define i32 @common(i32 %a, ptr %p) {
entry:
  %small = icmp slt i32 %a, 10
  br i1 %small, label %done, label %then, !prof !{!"branch_weights", i32 60, i32 40}
then:
  store i32 %a, ptr %p
  br label %done
done:
  %result = phi i32 [77, %entry], [%a, %then]
  ret i32 %result
}
