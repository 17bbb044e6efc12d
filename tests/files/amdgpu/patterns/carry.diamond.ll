; Two chained overflowing adds whose carries are merged by or/xor become one add-with-carry; merged by and, the carry is 0. Condition: the third addend is 0 or 1, so the carries are exclusive.

; count: <= 6
define i32 @merged_by_or(i32 %a, i32 %b, i32 %k, ptr addrspace(1) %o) nounwind {
  %cin = and i32 %k, 1
  %s.c1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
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
define i32 @compares_merged_by_xor(i32 %u, i32 %v, i32 %a, i32 %b, ptr addrspace(1) %p, ptr addrspace(1) %o) nounwind {
  %lo = add i32 %u, %v
  %c0 = icmp ult i32 %lo, %u
  store i32 %lo, ptr addrspace(1) %p, align 16
  %cin = zext i1 %c0 to i32
  %s = add i32 %a, %b
  %c1 = icmp ult i32 %s, %a
  %r = add i32 %cin, %s
  %c2 = icmp ult i32 %r, %s
  %c = xor i1 %c2, %c1
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

; count: <= 5
define i32 @merged_by_and(i32 %a, i32 %b, i32 %k, ptr addrspace(1) %o) nounwind {
  %cin = and i32 %k, 1
  %s.c1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %r.c2 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %cin, i32 %s)
  %r = extractvalue { i32, i1 } %r.c2, 0
  %c2 = extractvalue { i32, i1 } %r.c2, 1
  %c = and i1 %c1, %c2
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

; count: <= 7
define i64 @double_word_limb(i64 %a, i64 %b, i32 %k, ptr addrspace(1) %o) nounwind {
  %bit = trunc i32 %k to i1
  %cin = zext i1 %bit to i64
  %s.c1 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %s = extractvalue { i64, i1 } %s.c1, 0
  %c1 = extractvalue { i64, i1 } %s.c1, 1
  %r.c2 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %s, i64 %cin)
  %r = extractvalue { i64, i1 } %r.c2, 0
  %c2 = extractvalue { i64, i1 } %r.c2, 1
  %c = or i1 %c1, %c2
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; The third addend is a full word, so both carries can be set.
; count: <= 6
define i32 @wide_carry_in_illegal(i32 %a, i32 %b, i32 %k, ptr addrspace(1) %o) nounwind {
  %s.c1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %r.c2 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %k)
  %r = extractvalue { i32, i1 } %r.c2, 0
  %c2 = extractvalue { i32, i1 } %r.c2, 1
  %c = xor i1 %c1, %c2
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
