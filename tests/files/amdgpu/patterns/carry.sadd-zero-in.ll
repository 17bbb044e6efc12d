; A signed-overflow add-with-carry whose carry-in is zero becomes a plain signed-overflow add. Condition: the lower words provably never carry.

; count: <= 9
define i64 @low_word_zero(i32 %a, i64 %y, ptr addrspace(1) %o) nounwind {
  %x.ext = zext i32 %a to i64
  %x = shl i64 %x.ext, 32
  %r.v = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue { i64, i1 } %r.v, 0
  %v = extractvalue { i64, i1 } %r.v, 1
  %v.out = zext i1 %v to i32
  store i32 %v.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

; count: <= 11
define void @only_top_word_set(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) %o) nounwind {
  %a = load i128, ptr addrspace(1) %p, align 16
  %b = load i128, ptr addrspace(1) %q, align 16
  %y = and i128 %b, -79228162514264337593543950336
  %r.v = call { i128, i1 } @llvm.sadd.with.overflow.i128(i128 %a, i128 %y)
  %r = extractvalue { i128, i1 } %r.v, 0
  %v = extractvalue { i128, i1 } %r.v, 1
  store i128 %r, ptr addrspace(1) %p, align 16
  %v.out = zext i1 %v to i32
  store i32 %v.out, ptr addrspace(1) %o, align 4
  ret void
}

; A low word of 1 can carry.
; count: <= 9
define i64 @low_word_one_illegal(i32 %a, i64 %y, ptr addrspace(1) %o) nounwind {
  %x.ext = zext i32 %a to i64
  %x.hi = shl i64 %x.ext, 32
  %x = or i64 %x.hi, 1
  %r.v = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue { i64, i1 } %r.v, 0
  %v = extractvalue { i64, i1 } %r.v, 1
  %v.out = zext i1 %v to i32
  store i32 %v.out, ptr addrspace(1) %o, align 4
  ret i64 %r
}

declare { i128, i1 } @llvm.sadd.with.overflow.i128(i128, i128)
declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
