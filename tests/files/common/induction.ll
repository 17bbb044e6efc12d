; The pass choose-induction.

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

; reject: mul|madd|mla
; compare: %n in 1..20, %stride in -30..30
define i32 @steps_by_an_invariant(ptr %a, i32 %n, i32 %stride) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%total, %loop]
  %at = mul i32 %i, %stride
  %mixed = xor i32 %sum, %at
  %x = load volatile i32, ptr %a
  %total = sub i32 %mixed, %x
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; A bound that the counter steps over.
; reject: cmp
; run: ordered_test_of_constants(1) == 81
define i32 @ordered_test_of_constants(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [5, %entry], [%next, %loop]
  %y = phi i32 [%x, %entry], [%z, %loop]
  %z = mul i32 %y, 3
  %next = add i32 %i, 7
  %more = icmp slt i32 %next, 30
  br i1 %more, label %loop, label %done
done:
  ret i32 %z
}

; The counter wraps past the bound once, so the test is no equality.
; run: wraps_before_its_bound(1) == 19683
define i32 @wraps_before_its_bound(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %y = phi i32 [%x, %entry], [%z, %loop]
  %z = mul i32 %y, 3
  %next = add i32 %i, 1879048192
  %more = icmp ult i32 %next, -268435456
  br i1 %more, label %loop, label %done
done:
  ret i32 %z
}

; One variable gives the other, after the loop.
; count: 1 ldrb .*(\], #1|#1\]!)
; count: <= 1 add
; compare:
define i32 @counts_after_the_loop(ptr %text) {
entry:
  br label %loop
loop:
  %p = phi ptr [%text, %entry], [%q, %loop]
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = load i8, ptr %p
  %q = getelementptr i8, ptr %p, i32 1
  %next = add i32 %i, 1
  %more = icmp ugt i8 %x, 63
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

; The next load would wait for this store's value, and so for this load.
; reject: strh .*(\]!|\], #)
; compare: %n in 1..40
define void @loads_do_not_wait_for_a_store(ptr %p, i16 %factor, i32 %n) {
entry:
  br label %loop
loop:
  %at = phi ptr [%p, %entry], [%next, %loop]
  %left = phi i32 [%n, %entry], [%fewer, %loop]
  %x = load i16, ptr %at
  %scaled = mul i16 %x, %factor
  store i16 %scaled, ptr %at
  %next = getelementptr inbounds i16, ptr %at, i32 1
  %fewer = add i32 %left, -1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
