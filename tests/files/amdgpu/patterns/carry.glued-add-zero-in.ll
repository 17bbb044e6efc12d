; The upper half of a four-word add starts a new chain when no carry enters it. Condition: the lower half provably never carries.

; count: <= 5
define void @lower_half_zero(i64 %a, ptr addrspace(1) %p) nounwind {
  %x.ext = zext i64 %a to i128
  %x = shl i128 %x.ext, 64
  %y = load i128, ptr addrspace(1) %p, align 16
  %r = add i128 %x, %y
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}

; count: <= 8
define void @const_lower_half_zero(i64 inreg %a, i64 inreg %b, ptr addrspace(1) %p) nounwind {
  %x.lo = zext i64 %a to i128
  %x.ext = zext i64 %b to i128
  %x.hi = shl i128 %x.ext, 64
  %x = or i128 %x.hi, %x.lo
  %r = add i128 %x, 313594649253062377472
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}

; The top bit of the lower half survives the mask.
; count: <= 8
define void @one_low_bit_left_illegal(ptr addrspace(1) %p, ptr addrspace(1) %q) nounwind {
  %a = load i128, ptr addrspace(1) %p, align 16
  %b = load i128, ptr addrspace(1) %q, align 16
  %x = and i128 %b, -9223372036854775808
  %r = add i128 %a, %x
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}
