; A subtract-with-borrow whose borrow-in is zero becomes a subtract that only produces a borrow. Condition: the lower words provably never borrow.

; count: <= 2
define i64 @low_word_zero(i64 %x, i32 %b) nounwind {
  %y.ext = zext i32 %b to i64
  %y = shl i64 %y.ext, 32
  %r = sub i64 %x, %y
  ret i64 %r
}

; count: <= 5
define i64 @low_words_equal(i32 %a, i32 %b, i32 %c, ptr addrspace(1) %o) nounwind {
  %x.lo = zext i32 %a to i64
  %x.ext = zext i32 %b to i64
  %x.hi = shl i64 %x.ext, 32
  %x = or i64 %x.hi, %x.lo
  %y.lo = zext i32 %a to i64
  %y.ext = zext i32 %c to i64
  %y.hi = shl i64 %y.ext, 32
  %y = or i64 %y.hi, %y.lo
  %r.bw = call { i64, i1 } @llvm.usub.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue { i64, i1 } %r.bw, 0
  %bw = extractvalue { i64, i1 } %r.bw, 1
  %bw.out = zext i1 %bw to i32
  store i32 %bw.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; count: <= 7
define void @four_words_low_zero(ptr addrspace(1) %p, ptr addrspace(1) %q) nounwind {
  %a = load i128, ptr addrspace(1) %p, align 16
  %b = load i128, ptr addrspace(1) %q, align 16
  %y = and i128 %b, -4294967296
  %r = sub i128 %a, %y
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}

; The zero word is on the left, and 0 - y borrows.
; count: <= 4
define i64 @left_low_word_zero_illegal(i32 %a, i64 %y) nounwind {
  %x.ext = zext i32 %a to i64
  %x = shl i64 %x.ext, 32
  %r = sub i64 %x, %y
  ret i64 %r
}

declare { i64, i1 } @llvm.usub.with.overflow.i64(i64, i64)
