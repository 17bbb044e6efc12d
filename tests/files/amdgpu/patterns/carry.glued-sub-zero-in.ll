; The upper half of a four-word subtract starts a new chain when no borrow enters it. Condition: the lower half provably never borrows.

; count: <= 5
define void @lower_half_zero(i64 %b, ptr addrspace(1) %p) nounwind {
  %y.ext = zext i64 %b to i128
  %y = shl i128 %y.ext, 64
  %x = load i128, ptr addrspace(1) %p, align 16
  %r = sub i128 %x, %y
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}

; count: <= 8
define void @lower_halves_equal(i64 inreg %a, i64 inreg %b, i64 inreg %c, ptr addrspace(1) %p) nounwind {
  %x.lo = zext i64 %a to i128
  %x.ext = zext i64 %b to i128
  %x.hi = shl i128 %x.ext, 64
  %x = or i128 %x.hi, %x.lo
  %y.lo = zext i64 %a to i128
  %y.ext = zext i64 %c to i128
  %y.hi = shl i128 %y.ext, 64
  %y = or i128 %y.hi, %y.lo
  %r = sub i128 %x, %y
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}

; The zero half is on the left, and 0 - y borrows.
; count: <= 7
define void @left_lower_half_zero_illegal(i64 %a, ptr addrspace(1) %p) nounwind {
  %x.ext = zext i64 %a to i128
  %x = shl i128 %x.ext, 64
  %y = load i128, ptr addrspace(1) %p, align 16
  %r = sub i128 %x, %y
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}
