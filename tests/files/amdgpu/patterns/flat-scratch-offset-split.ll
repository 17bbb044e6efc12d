; flags: -mcpu=gfx1100
; A large offset on a 32-bit scratch address is split into a 32-bit add and a part that fits. Condition: the base is known non-negative, or the add cannot wrap.

; count: <= 4
define i8 @masked_base(i32 %a) nounwind {
  %b = and i32 %a, 65535
  %p = inttoptr i32 %b to ptr addrspace(5)
  %q = getelementptr i8, ptr addrspace(5) %p, i32 4099
  %r = load i8, ptr addrspace(5) %q, align 1
  ret i8 %r
}

; count: <= 3
define void @no_unsigned_wrap(ptr addrspace(5) %p, i8 %v) nounwind {
  %q = getelementptr nuw i8, ptr addrspace(5) %p, i32 12287
  store i8 %v, ptr addrspace(5) %q, align 1
  ret void
}

; count: <= 3
define i32 @unknown_sign_illegal(ptr addrspace(5) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(5) %p, i32 4100
  %r = load i32, ptr addrspace(5) %q, align 4
  ret i32 %r
}
