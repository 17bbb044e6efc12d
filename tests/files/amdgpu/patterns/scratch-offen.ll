; A constant added to a private address goes in the buffer offset field, and a stack slot folds into the base. Condition: 0 to 4095.

; count: <= 2
define i8 @load_largest_offset(ptr addrspace(5) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(5) %p, i32 4095
  %r = load i8, ptr addrspace(5) %q, align 1
  ret i8 %r
}

; count: <= 2
define void @store_word(ptr addrspace(5) %p, i32 %v) nounwind {
  %q = getelementptr i8, ptr addrspace(5) %p, i32 36
  store i32 %v, ptr addrspace(5) %q, align 4
  ret void
}

; count: <= 3
define i32 @stack_slot(i32 %v) nounwind {
  %s = alloca [16 x i32], align 4, addrspace(5)
  %q = getelementptr i8, ptr addrspace(5) %s, i32 44
  store volatile i32 %v, ptr addrspace(5) %q, align 4
  %r = load volatile i32, ptr addrspace(5) %q, align 4
  ret i32 %r
}

; count: <= 3
define i8 @offset_too_large_illegal(ptr addrspace(5) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(5) %p, i32 4096
  %r = load i8, ptr addrspace(5) %q, align 1
  ret i8 %r
}
