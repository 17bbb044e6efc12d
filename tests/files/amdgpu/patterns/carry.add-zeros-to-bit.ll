; 0 + 0 + carry is the carry as a 0/1 value, and carries nothing out. Condition: both addends are zero.

; count: <= 3
define i64 @widened_sum(i32 %a, i32 %b) nounwind {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %r = add i64 %x, %y
  ret i64 %r
}

; count: <= 7
define void @widened_sum_four_words(i32 inreg %a, i32 inreg %b, ptr addrspace(1) %p) nounwind {
  %x = zext i32 %a to i128
  %y = zext i32 %b to i128
  %r = add i128 %y, %x
  store i128 %r, ptr addrspace(1) %p, align 16
  ret void
}

; count: <= 5
define i64 @widened_sum_never_overflows(i32 %a, i32 %b, ptr addrspace(1) %o) nounwind {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %r.c = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue { i64, i1 } %r.c, 0
  %c = extractvalue { i64, i1 } %r.c, 1
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; The high word of a sign-extended value is not zero.
; count: <= 4
define i64 @sign_extended_illegal(i32 %a, i32 %b) nounwind {
  %x = zext i32 %a to i64
  %y = sext i32 %b to i64
  %r = add i64 %x, %y
  ret i64 %r
}

declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
