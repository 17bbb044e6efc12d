; Move a constant operand of a signed-overflow add-with-carry to the right. Condition: always valid.

; count: <= 8
define i64 @const_high_word(i32 %a, i64 %y, ptr addrspace(1) %o) nounwind {
  %x.lo = zext i32 %a to i64
  %x = or i64 30064771072, %x.lo
  %r.v = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue { i64, i1 } %r.v, 0
  %v = extractvalue { i64, i1 } %r.v, 1
  %v.out = zext i1 %v to i32
  store i32 %v.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; count: <= 10
define void @zero_high_words(i64 %a, ptr addrspace(1) %p, ptr addrspace(1) %o) nounwind {
  %x = zext i64 %a to i128
  %y = load i128, ptr addrspace(1) %p, align 16
  %r.v = call { i128, i1 } @llvm.sadd.with.overflow.i128(i128 %x, i128 %y)
  %r = extractvalue { i128, i1 } %r.v, 0
  %v = extractvalue { i128, i1 } %r.v, 1
  store i128 %r, ptr addrspace(1) %p, align 16
  %v.out = zext i1 %v to i32
  store i32 %v.out, ptr addrspace(1) %o, align 4
  ret void
}

declare { i128, i1 } @llvm.sadd.with.overflow.i128(i128, i128)
declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
