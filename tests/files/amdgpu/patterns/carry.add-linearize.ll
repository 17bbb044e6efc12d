; x plus the two partial carries of a + b + z becomes x plus the one carry of an add-with-carry. Condition: one partial add feeds the other and z is 0 or 1, so the carries are exclusive.

; count: <= 6
define i32 @carry_added_last(i32 %u, i32 %v, i32 %a, i32 %b, i32 %x, ptr addrspace(1) %p, ptr addrspace(1) %q) nounwind {
  %lo.z = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %u, i32 %v)
  %lo = extractvalue { i32, i1 } %lo.z, 0
  %z = extractvalue { i32, i1 } %lo.z, 1
  store i32 %lo, ptr addrspace(1) %p, align 16
  %zw = zext i1 %z to i32
  %s.c1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %t.c2 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %zw)
  %t = extractvalue { i32, i1 } %t.c2, 0
  %c2 = extractvalue { i32, i1 } %t.c2, 1
  store i32 %t, ptr addrspace(1) %q, align 16
  %w1 = zext i1 %c1 to i32
  %w2 = zext i1 %c2 to i32
  %h = add i32 %x, %w1
  %r = add i32 %h, %w2
  ret i32 %r
}

; count: <= 6
define i32 @carry_added_first(i32 %u, i32 %v, i32 %a, i32 %b, i32 %x, ptr addrspace(1) %p, ptr addrspace(1) %q) nounwind {
  %lo.z = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %u, i32 %v)
  %lo = extractvalue { i32, i1 } %lo.z, 0
  %z = extractvalue { i32, i1 } %lo.z, 1
  store i32 %lo, ptr addrspace(1) %p, align 16
  %zw = zext i1 %z to i32
  %s.c1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %zw)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %t.c2 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %b, i32 %s)
  %t = extractvalue { i32, i1 } %t.c2, 0
  %c2 = extractvalue { i32, i1 } %t.c2, 1
  store i32 %t, ptr addrspace(1) %q, align 16
  %w1 = zext i1 %c1 to i32
  %w2 = zext i1 %c2 to i32
  %h = add i32 %x, %w1
  %r = add i32 %h, %w2
  ret i32 %r
}

; count: <= 4
define i32 @carry_is_one(i32 %a, i32 %b, i32 %x) nounwind {
  %s.c1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %t.c2 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 1)
  %t = extractvalue { i32, i1 } %t.c2, 0
  %c2 = extractvalue { i32, i1 } %t.c2, 1
  %w1 = zext i1 %c1 to i32
  %w2 = zext i1 %c2 to i32
  %h = add i32 %x, %w1
  %r = add i32 %h, %w2
  ret i32 %r
}

; The third addend is a full word, so both carries can be set.
; count: <= 6
define i32 @both_carries_possible_illegal(i32 %a, i32 %b, i32 %z, i32 %x, ptr addrspace(1) %p) nounwind {
  %s.c1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.c1, 0
  %c1 = extractvalue { i32, i1 } %s.c1, 1
  %t.c2 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %z)
  %t = extractvalue { i32, i1 } %t.c2, 0
  %c2 = extractvalue { i32, i1 } %t.c2, 1
  store i32 %t, ptr addrspace(1) %p, align 16
  %w1 = zext i1 %c1 to i32
  %w2 = zext i1 %c2 to i32
  %h = add i32 %x, %w1
  %r = add i32 %h, %w2
  ret i32 %r
}

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
