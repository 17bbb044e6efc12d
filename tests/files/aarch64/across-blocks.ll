; What loops and branches would otherwise pay for in copies, extensions and conditions held in registers.
; flags: -mcpu=neoverse-n1 -Xllc=-disable-lsr
; compare-all:

; The second test is made only where it is needed.
; reject: cset
define i32 @second_test(i64 %a, i64 %b, i64 %c, ptr %p) {
  %high = lshr i64 %a, 7
  %product = mul i64 %high, %b
  %sum = add i64 %product, %c
  %total = add i64 %sum, 8
  %over = icmp ugt i64 %total, %b
  %checked = icmp ugt i64 %c, 99
  %fails = select i1 %checked, i1 %over, i1 false
  br i1 %fails, label %refuse, label %accept
accept:
  store volatile i32 1, ptr %p
  ret i32 1
refuse:
  ret i32 0
}

; The byte is signed wherever it is read, and loads extend it for nothing.
; reject: sxt.*
define i32 @signed_phi(ptr %p, ptr %q, i1 %first) {
  br i1 %first, label %one, label %other
one:
  %a = load i8, ptr %p
  store volatile i8 1, ptr %q
  br label %join
other:
  %b = load i8, ptr %q
  store volatile i16 2, ptr %p
  br label %join
join:
  %c = phi i8 [ %a, %one ], [ %b, %other ]
  %r = sext i8 %c to i32
  ret i32 %r
}

; reject: ubfx|and|mov w\d+, w\d+
define i64 @word_phi(ptr %p, i32 %x, i1 %first) {
  br i1 %first, label %one, label %other
one:
  %a = load i32, ptr %p
  store volatile i8 1, ptr %p
  br label %join
other:
  %b = mul i32 %x, %x
  store volatile i16 2, ptr %p
  br label %join
join:
  %c = phi i32 [ %a, %one ], [ %b, %other ]
  %wide = zext i32 %c to i64
  %r = sub i64 0, %wide
  ret i64 %r
}

; After the step, the old pointer is the new one with a smaller offset.
; expect: ldrb .*\]!
; compare: %n in 1..6
define i32 @walk(ptr %start, i32 %n) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %next = getelementptr i8, ptr %p, i64 3
  %a = load i8, ptr %next
  store volatile i8 %a, ptr %start
  %q = getelementptr i8, ptr %p, i64 5
  %b = load i8, ptr %q
  %x = zext i8 %b to i32
  %total = add i32 %sum, %x
  %fewer = add i32 %left, -1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; The loop's last value but one, and a constant for a rare exit.
; compare: %n in 1..40
define i32 @search(ptr %p, i32 %n, i32 %step) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %next = add i32 %i, 1
  %square = mul i32 %next, %next
  store volatile i32 %square, ptr %p
  %found = icmp ugt i32 %square, %step
  br i1 %found, label %done, label %again
again:
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ %i, %loop ], [ -4, %again ]
  ret i32 %r
}

; The local copy is aligned so that its stores pair.
; reject: stur q.*
define i64 @copied(ptr %p, i64 %i) {
  %other = alloca i64, align 8
  %local = alloca [64 x i8], align 8
  store volatile i64 %i, ptr %other
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %local, ptr align 8 %p, i64 64, i1 false)
  %k = and i64 %i, 7
  %at = getelementptr i64, ptr %local, i64 %k
  %r = load volatile i64, ptr %at
  ret i64 %r
}
