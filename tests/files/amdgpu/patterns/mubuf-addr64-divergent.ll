; flags: -mtriple=amdgcn-- -mcpu=gfx700
; A wholly divergent address is the vector address over a zero buffer base. Condition: an immediate offset is 0 to 4095; a larger one goes in the scalar offset.

; count: <= 5
define i8 @load_largest_offset(ptr addrspace(1) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4095
  %r = load i8, ptr addrspace(1) %q, align 1
  ret i8 %r
}

; count: <= 7
define void @store_sum_of_divergent(ptr addrspace(1) %p, i64 %i, i32 %v) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 %i
  %s = getelementptr i8, ptr addrspace(1) %q, i64 16
  store i32 %v, ptr addrspace(1) %s, align 4
  ret void
}

; count: <= 6
define i8 @offset_too_large_illegal(ptr addrspace(1) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4096
  %r = load i8, ptr addrspace(1) %q, align 1
  ret i8 %r
}
