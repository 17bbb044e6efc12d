; flags: -mcpu=gfx700
; Before gfx9 private accesses are range-checked, so an offset is folded only onto a non-negative base. Condition: the base's sign bit is known zero.

; count: <= 3
define i32 @masked_base(i32 %a) nounwind {
  %b = and i32 %a, 8188
  %p = inttoptr i32 %b to ptr addrspace(5)
  %q = getelementptr i8, ptr addrspace(5) %p, i32 4092
  %r = load i32, ptr addrspace(5) %q, align 4
  ret i32 %r
}

; count: <= 3
define void @shifted_base(i32 %a, i8 %v) nounwind {
  %b = lshr i32 %a, 1
  %p = inttoptr i32 %b to ptr addrspace(5)
  %q = getelementptr i8, ptr addrspace(5) %p, i32 1
  store i8 %v, ptr addrspace(5) %q, align 1
  ret void
}

; count: <= 3
define i32 @unknown_sign_illegal(ptr addrspace(5) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(5) %p, i32 16
  %r = load i32, ptr addrspace(5) %q, align 4
  ret i32 %r
}
