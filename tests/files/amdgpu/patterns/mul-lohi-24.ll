; A 32 x 32 multiply that needs both result halves becomes a low and a high 24-bit multiply. Condition: both operands fit 24 bits, with the multiply's signedness.

; count: <= 5
define i32 @unsigned_halves(i32 %a, i32 %b, ptr addrspace(1) %p) nounwind {
  %u = and i32 %a, 16777215
  %v = lshr i32 %b, 8
  %x = zext i32 %u to i64
  %y = zext i32 %v to i64
  %m = mul i64 %x, %y
  %lo = trunc i64 %m to i32
  %h = lshr i64 %m, 32
  %hi = trunc i64 %h to i32
  store i32 %hi, ptr addrspace(1) %p, align 4
  ret i32 %lo
}

; expect: v_mul_hi_i32_i24\w*
; count: <= 5
define i64 @signed_halves(i32 %a, i32 %b) nounwind {
  %u = ashr i32 %a, 8
  %v = ashr i32 %b, 9
  %x = sext i32 %u to i64
  %y = sext i32 %v to i64
  %r = mul i64 %x, %y
  ret i64 %r
}

; count: <= 8
define i32 @overflow_intrinsic(i32 %a, i32 %b, ptr addrspace(1) %o) nounwind {
  %x = lshr i32 %a, 8
  %y = lshr i32 %b, 8
  %m = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue { i32, i1 } %m, 0
  %c = extractvalue { i32, i1 } %m, 1
  %c.out = zext i1 %c to i32
  store i32 %c.out, ptr addrspace(1) %o, align 4
  ret i32 %r
}

; count: <= 4
define i64 @twenty_five_bits_illegal(i32 %a, i32 %b) nounwind {
  %u = ashr i32 %a, 7
  %v = ashr i32 %b, 8
  %x = sext i32 %u to i64
  %y = sext i32 %v to i64
  %r = mul i64 %x, %y
  ret i64 %r
}

declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)
