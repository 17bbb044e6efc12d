; Two chained overflowing subtracts whose borrows are merged become one subtract-with-borrow. Condition: the borrow-in is 0 or 1 and is the right operand.

; count: <= 6
define i32 @merged_by_or(i32 %a, i32 %b, i32 %k, ptr addrspace(1) %o) nounwind {
  %bin = and i32 %k, 1
  %s.c1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %r.c2 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %s, i32 %bin)
  %r = extractvalue { i32, i1 } %r.c2, 0
  %c2 = extractvalue { i32, i1 } %r.c2, 1
  %c = or i1 %c1, %c2
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

; count: <= 6
define i32 @two_limbs_merged_by_xor(i32 %u, i32 %v, i32 %a, i32 %b, ptr addrspace(1) %p, ptr addrspace(1) %o) nounwind {
  %lo.c0 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %u, i32 %v)
  %lo = extractvalue { i32, i1 } %lo.c0, 0
  %c0 = extractvalue { i32, i1 } %lo.c0, 1
  store i32 %lo, ptr addrspace(1) %p, align 16
  %bin = zext i1 %c0 to i32
  %s.c1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %r.c2 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %s, i32 %bin)
  %r = extractvalue { i32, i1 } %r.c2, 0
  %c2 = extractvalue { i32, i1 } %r.c2, 1
  %c = xor i1 %c2, %c1
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

; count: <= 6
define i32 @compare_borrows(i32 %a, i32 %b, i32 %k, ptr addrspace(1) %o) nounwind {
  %bin = and i32 %k, 1
  %s = sub i32 %a, %b
  %c1 = icmp ult i32 %a, %b
  %r = sub i32 %s, %bin
  %c2 = icmp ult i32 %s, %bin
  %c = or i1 %c1, %c2
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

; The difference is subtracted from the bit, not the other way round.
; count: <= 7
define i32 @borrow_on_the_left_illegal(i32 %a, i32 %b, i32 %k, ptr addrspace(1) %o) nounwind {
  %bin = and i32 %k, 1
  %s.c1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %r.c2 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %bin, i32 %s)
  %r = extractvalue { i32, i1 } %r.c2, 0
  %c2 = extractvalue { i32, i1 } %r.c2, 1
  %c = or i1 %c1, %c2
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32)
