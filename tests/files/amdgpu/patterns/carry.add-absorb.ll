; (x + y) + 0 + carry becomes one add-with-carry of x and y. Condition: the outer carry-out is unused.

; count: <= 4
define i32 @overflow_intrinsic(i32 %a, i32 %b, i32 %x, i32 %y, ptr addrspace(1) %p) nounwind {
  %lo.c = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %lo = extractvalue { i32, i1 } %lo.c, 0
  %c = extractvalue { i32, i1 } %lo.c, 1
  store i32 %lo, ptr addrspace(1) %p, align 16
  %z = zext i1 %c to i32
  %s = add i32 %x, %y
  %r = add i32 %s, %z
  ret i32 %r
}

; count: <= 6
define i32 @compare_carry(i32 inreg %a, i32 inreg %b, i32 inreg %x, i32 inreg %y, ptr addrspace(1) %p) nounwind {
  %lo = add i32 %a, %b
  %c = icmp ult i32 %lo, %a
  store i32 %lo, ptr addrspace(1) %p, align 16
  %z = zext i1 %c to i32
  %s = add i32 %x, %y
  %r = add i32 %z, %s
  ret i32 %r
}

; count: <= 3
define i64 @high_word_is_a_sum(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
  %s = add i32 %x, %y
  %u.lo = zext i32 %a to i64
  %u.ext = zext i32 %s to i64
  %u.hi = shl i64 %u.ext, 32
  %u = or i64 %u.hi, %u.lo
  %v = zext i32 %b to i64
  %r = add i64 %u, %v
  ret i64 %r
}

; The carry-out is used, and it must not include the wrap of x + y.
; count: <= 7
define i32 @carry_out_used_illegal(i32 %a, i32 %b, i32 %x, i32 %y, ptr addrspace(1) %p, ptr addrspace(1) %o) nounwind {
  %lo.c = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %lo = extractvalue { i32, i1 } %lo.c, 0
  %c = extractvalue { i32, i1 } %lo.c, 1
  store i32 %lo, ptr addrspace(1) %p, align 16
  %z = zext i1 %c to i32
  %s = add i32 %x, %y
  %r.d = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %z)
  %r = extractvalue { i32, i1 } %r.d, 0
  %d = extractvalue { i32, i1 } %r.d, 1
  %d.out = zext i1 %d to i32
  store i32 %d.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
