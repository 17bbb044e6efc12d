; The pass rebase-induction.

; reject(aarch64): cmp x
; compare: %n in 1..40
define i64 @counts_to_zero(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %latch]
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  %q = getelementptr inbounds i8, ptr %b, i64 %i
  %x = load i8, ptr %p
  %y = load i8, ptr %q
  %differ = icmp ugt i8 %x, %y
  br i1 %differ, label %done, label %latch, !prof !{!"branch_weights", i32 1, i32 99}
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done, !prof !{!"branch_weights", i32 99, i32 1}
done:
  %length = phi i64 [%i, %loop], [-1, %latch]
  ret i64 %length
}

; expect(aarch64): stp .*\], #32
; compare: %n in 1..40
define void @writes_back(ptr %to, <4 x i32> %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %p = getelementptr inbounds [8 x i32], ptr %to, i32 %i
  %q = getelementptr inbounds i8, ptr %p, i32 16
  store <4 x i32> %x, ptr %p
  store <4 x i32> %x, ptr %q
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
