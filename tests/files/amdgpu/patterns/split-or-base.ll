; A 64-bit address made by or-ing in a constant is treated as base + offset, even once split into words. Condition: the constant's bits are known zero in the base.

; count: <= 3
define i32 @global_load_shifted_base(i64 %a) nounwind {
  %b = shl i64 %a, 8
  %o = or i64 %b, 252
  %p = inttoptr i64 %o to ptr addrspace(1)
  %r = load i32, ptr addrspace(1) %p, align 4
  ret i32 %r
}

; count: <= 3
define i32 @global_load_masked_base(i64 %a) nounwind {
  %b = and i64 %a, -256
  %o = or i64 %b, 252
  %p = inttoptr i64 %o to ptr addrspace(1)
  %r = load i32, ptr addrspace(1) %p, align 4
  ret i32 %r
}

; count: <= 4
define i32 @scalar_load(i64 inreg %a) nounwind {
  %b = shl i64 %a, 6
  %o = or i64 %b, 20
  %p = inttoptr i64 %o to ptr addrspace(4)
  %r = load i32, ptr addrspace(4) %p, align 4
  ret i32 %r
}

; Bit 7 may already be set in the base.
; count: <= 4
define i32 @bits_may_overlap_illegal(i64 %a) nounwind {
  %b = and i64 %a, -128
  %o = or i64 %b, 252
  %p = inttoptr i64 %o to ptr addrspace(1)
  %r = load i32, ptr addrspace(1) %p, align 4
  ret i32 %r
}
