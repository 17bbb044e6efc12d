; ~a + b + !c becomes the subtract-with-borrow b - a - c, with the carry-out inverted. Condition: every bit of a is inverted.

; count: <= 3
define i64 @not_plus_odd_one(i64 %a, i32 %b) nounwind {
  %n = xor i64 %a, -1
  %y.ext = zext i32 %b to i64
  %y.hi = shl i64 %y.ext, 32
  %y = or i64 %y.hi, 1
  %r = add i64 %n, %y
  ret i64 %r
}

; count: <= 7
define i32 @inverted_borrow_in(i32 %a0, i32 %b0, i32 %a1, i32 %b1, ptr addrspace(1) %p, ptr addrspace(1) %o) nounwind {
  %lo.bw = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %b0, i32 %a0)
  %lo = extractvalue { i32, i1 } %lo.bw, 0
  %bw = extractvalue { i32, i1 } %lo.bw, 1
  store i32 %lo, ptr addrspace(1) %p, align 16
  %nc = xor i1 %bw, true
  %cin = zext i1 %nc to i32
  %n = xor i32 %a1, -1
  %s.c1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %n, i32 %b1)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %r.c2 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %cin)
  %r = extractvalue { i32, i1 } %r.c2, 0
  %c2 = extractvalue { i32, i1 } %r.c2, 1
  %c = or i1 %c1, %c2
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

; count: <= 6
define i64 @not_on_the_right(i64 %a, i32 %b, ptr addrspace(1) %o) nounwind {
  %n = xor i64 %a, -1
  %y.ext = zext i32 %b to i64
  %y.hi = shl i64 %y.ext, 32
  %y = or i64 %y.hi, 1
  %r.c = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %y, i64 %n)
  %r = extractvalue { i64, i1 } %r.c, 0
  %c = extractvalue { i64, i1 } %r.c, 1
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; One bit of the high word is left uninverted.
; count: <= 5
define i64 @partial_not_illegal(i64 %a, i32 %b) nounwind {
  %n = xor i64 %a, -4294967297
  %y.ext = zext i32 %b to i64
  %y.hi = shl i64 %y.ext, 32
  %y = or i64 %y.hi, 1
  %r = add i64 %n, %y
  ret i64 %r
}

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32)
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
