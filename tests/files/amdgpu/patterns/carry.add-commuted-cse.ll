; Two adds-with-carry that differ only in operand order are computed once. Condition: same addends and same carry-in.

; count: <= 4
define i64 @high_words_swapped(i32 %a, i32 %b, i32 %c, i32 %d, ptr addrspace(1) %p) nounwind {
  %x.lo = zext i32 %a to i64
  %x.ext = zext i32 %c to i64
  %x.hi = shl i64 %x.ext, 32
  %x = or i64 %x.hi, %x.lo
  %y.lo = zext i32 %b to i64
  %y.ext = zext i32 %d to i64
  %y.hi = shl i64 %y.ext, 32
  %y = or i64 %y.hi, %y.lo
  %u.lo = zext i32 %a to i64
  %u.ext = zext i32 %d to i64
  %u.hi = shl i64 %u.ext, 32
  %u = or i64 %u.hi, %u.lo
  %v.lo = zext i32 %b to i64
  %v.ext = zext i32 %c to i64
  %v.hi = shl i64 %v.ext, 32
  %v = or i64 %v.hi, %v.lo
  %r = add i64 %x, %y
  %s = add i64 %u, %v
  store i64 %s, ptr addrspace(1) %p, align 16
  ret i64 %r
}

; count: <= 9
define void @four_words_swapped(ptr addrspace(1) %p, ptr addrspace(1) %q) nounwind {
  %a = load i128, ptr addrspace(1) %p, align 16
  %b = load i128, ptr addrspace(1) %q, align 16
  %r = add i128 %a, %b
  %s = add i128 %b, %a
  store i128 %r, ptr addrspace(1) %p, align 16
  store i128 %s, ptr addrspace(1) %q, align 16
  ret void
}

; The low words differ, so the two high adds see different carries.
; count: <= 6
define i64 @different_carry_in_illegal(i32 %a, i32 %b, i32 %c, i32 %d, ptr addrspace(1) %p) nounwind {
  %x.lo = zext i32 %a to i64
  %x.ext = zext i32 %c to i64
  %x.hi = shl i64 %x.ext, 32
  %x = or i64 %x.hi, %x.lo
  %y.lo = zext i32 %b to i64
  %y.ext = zext i32 %d to i64
  %y.hi = shl i64 %y.ext, 32
  %y = or i64 %y.hi, %y.lo
  %u.lo = zext i32 %a to i64
  %u.ext = zext i32 %d to i64
  %u.hi = shl i64 %u.ext, 32
  %u = or i64 %u.hi, %u.lo
  %v.lo = zext i32 %c to i64
  %v.ext = zext i32 %c to i64
  %v.hi = shl i64 %v.ext, 32
  %v = or i64 %v.hi, %v.lo
  %r = add i64 %x, %y
  %s = add i64 %u, %v
  store i64 %s, ptr addrspace(1) %p, align 16
  ret i64 %r
}
