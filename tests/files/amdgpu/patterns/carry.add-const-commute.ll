; Move a constant operand of an add-with-carry to the right, where it can be an immediate. Condition: always valid.

; count: <= 3
define i64 @const_high_word(i32 %a, i64 %y) nounwind {
  %x.lo = zext i32 %a to i64
  %x = or i64 21474836480, %x.lo
  %r = add i64 %x, %y
  ret i64 %r
}

; count: <= 5
define i64 @zero_high_word(i32 inreg %a, i64 inreg %y) nounwind {
  %x = zext i32 %a to i64
  %r = add i64 %x, %y
  ret i64 %r
}

; count: <= 5
define i64 @const_high_word_carry_out(i32 %a, i64 %y, ptr addrspace(1) %o) nounwind {
  %x.lo = zext i32 %a to i64
  %x = or i64 274877906944, %x.lo
  %r.c = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue { i64, i1 } %r.c, 0
  %c = extractvalue { i64, i1 } %r.c, 1
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
