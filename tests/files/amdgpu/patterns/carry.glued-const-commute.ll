; In the upper half of a four-word add, move a constant operand to the right. Condition: always valid.

; count: <= 7
define void @const_upper_half(i64 %a, ptr addrspace(1) %p) nounwind {
  %x.lo = zext i64 %a to i128
  %x = or i128 237684487708813709444017815552, %x.lo
  %y = load i128, ptr addrspace(1) %p, align 16
  %r = add i128 %x, %y
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}

; count: <= 10
define void @zero_upper_half(i64 inreg %a, i64 inreg %b, i64 inreg %c, ptr addrspace(1) %p) nounwind {
  %x = zext i64 %a to i128
  %y.lo = zext i64 %b to i128
  %y.ext = zext i64 %c to i128
  %y.hi = shl i128 %y.ext, 64
  %y = or i128 %y.hi, %y.lo
  %r = add i128 %x, %y
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}
