; flags: -mcpu=gfx600
; On gfx6 an LDS offset, single or paired, is folded only onto a non-negative base. Condition: the base's sign bit is known zero.

; count: <= 4
define i32 @masked_base(i32 %a) nounwind {
  %b = and i32 %a, 32764
  %p = inttoptr i32 %b to ptr addrspace(3)
  %q = getelementptr i8, ptr addrspace(3) %p, i32 64
  %r = load i32, ptr addrspace(3) %q, align 4
  ret i32 %r
}

; count: <= 4
define i64 @shifted_base_pair(i32 %a) nounwind {
  %b = lshr i32 %a, 1
  %p = inttoptr i32 %b to ptr addrspace(3)
  %q = getelementptr i8, ptr addrspace(3) %p, i32 40
  %r = load i64, ptr addrspace(3) %q, align 4
  ret i64 %r
}

; count: <= 4
define i32 @unknown_sign_illegal(ptr addrspace(3) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 64
  %r = load i32, ptr addrspace(3) %q, align 4
  ret i32 %r
}
