; A uniform 32-bit value added to a scalar load's base (either order) goes in its offset register. Condition: the value is zero-extended.

; count: <= 3
define i32 @offset_on_the_right(ptr addrspace(4) inreg %p, i32 inreg %i) nounwind {
  %o = zext i32 %i to i64
  %q = getelementptr i8, ptr addrspace(4) %p, i64 %o
  %r = load i32, ptr addrspace(4) %q, align 4
  ret i32 %r
}

; count: <= 4
define i64 @offset_on_the_left(i64 inreg %b, i32 inreg %i) nounwind {
  %o = zext i32 %i to i64
  %a = add i64 %o, %b
  %q = inttoptr i64 %a to ptr addrspace(4)
  %r = load i64, ptr addrspace(4) %q, align 8
  ret i64 %r
}

; count: <= 3
define i32 @register_and_immediate(ptr addrspace(4) inreg %p, i32 inreg %i) nounwind {
  %o = zext i32 %i to i64
  %q = getelementptr i8, ptr addrspace(4) %p, i64 %o
  %s = getelementptr i8, ptr addrspace(4) %q, i64 48
  %r = load i32, ptr addrspace(4) %s, align 4
  ret i32 %r
}

; count: <= 6
define i32 @sign_extended_illegal(ptr addrspace(4) inreg %p, i32 inreg %i) nounwind {
  %o = sext i32 %i to i64
  %q = getelementptr i8, ptr addrspace(4) %p, i64 %o
  %r = load i32, ptr addrspace(4) %q, align 4
  ret i32 %r
}
