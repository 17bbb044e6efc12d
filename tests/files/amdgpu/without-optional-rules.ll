; Nothing is left to LLVM, however small the budget.
; flags: --bisect=0

; expect: v_mul_hi_u32|v_mad_u64_u32
define i64 @thousandths(i64 %x) {
  %rest = srem i64 %x, 1000
  ret i64 %rest
}

; count: 2 global_store_dwordx4
define void @fill_with_constant(ptr addrspace(1) %p) {
  store <4 x i64> splat (i64 66584576), ptr addrspace(1) %p, align 4
  ret void
}
