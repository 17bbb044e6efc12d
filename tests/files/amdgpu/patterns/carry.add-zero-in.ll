; An add-with-carry whose carry-in is zero becomes an add that only produces a carry. Condition: the lower words provably never carry.

; count: <= 4
define i64 @low_word_zero(i32 %a, i64 %y) nounwind {
  %x.ext = zext i32 %a to i64
  %x = shl i64 %x.ext, 32
  %r = add i64 %x, %y
  ret i64 %r
}

; count: <= 7
define i64 @low_words_small(i64 %a, i64 %b, ptr addrspace(1) %o) nounwind {
  %x = and i64 %a, -2147483649
  %y = and i64 %b, -2147483649
  %r.c = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue { i64, i1 } %r.c, 0
  %c = extractvalue { i64, i1 } %r.c, 1
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; count: <= 7
define void @four_words_low_zero(ptr addrspace(1) %p, ptr addrspace(1) %q) nounwind {
  %a = load i128, ptr addrspace(1) %p, align 16
  %b = load i128, ptr addrspace(1) %q, align 16
  %x = and i128 %a, -4294967296
  %r = add i128 %b, %x
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}

; Only one low word has its top bit cleared, so they can still carry.
; count: <= 4
define i64 @low_words_may_carry_illegal(i64 %a, i64 %y) nounwind {
  %x = and i64 %a, -2147483649
  %r = add i64 %x, %y
  ret i64 %r
}

declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
