; Signed-overflow ~a + b + !c becomes the signed-overflow subtract-with-borrow b - a - c. Condition: every bit of a is inverted.

; count: <= 7
define i64 @negate(i64 %a, ptr addrspace(1) %o) nounwind {
  %n = xor i64 %a, -1
  %r.v = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %n, i64 1)
  %r = extractvalue { i64, i1 } %r.v, 0
  %v = extractvalue { i64, i1 } %r.v, 1
  %v.out = zext i1 %v to i32
  store i32 %v.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; count: <= 9
define i64 @not_on_the_right(i64 %a, i32 %b, ptr addrspace(1) %o) nounwind {
  %n = xor i64 %a, -1
  %y.ext = zext i32 %b to i64
  %y.hi = shl i64 %y.ext, 32
  %y = or i64 %y.hi, 1
  %r.v = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %y, i64 %n)
  %r = extractvalue { i64, i1 } %r.v, 0
  %v = extractvalue { i64, i1 } %r.v, 1
  %v.out = zext i1 %v to i32
  store i32 %v.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; One bit of the high word is left uninverted.
; count: <= 10
define i64 @partial_not_illegal(i64 %a, i32 %b, ptr addrspace(1) %o) nounwind {
  %n = xor i64 %a, -4294967297
  %y.ext = zext i32 %b to i64
  %y.hi = shl i64 %y.ext, 32
  %y = or i64 %y.hi, 1
  %r.v = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %n, i64 %y)
  %r = extractvalue { i64, i1 } %r.v, 0
  %v = extractvalue { i64, i1 } %r.v, 1
  %v.out = zext i1 %v to i32
  store i32 %v.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
