; A constant added to an LDS address goes in the offset field. Condition: 0 to 65535.

; count: <= 2
define i8 @load_largest_offset(ptr addrspace(3) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 65535
  %r = load i8, ptr addrspace(3) %q, align 1
  ret i8 %r
}

; count: <= 2
define void @store_doubleword(ptr addrspace(3) %p, i64 %v) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 8
  store i64 %v, ptr addrspace(3) %q, align 8
  ret void
}

; count: <= 2
define i32 @atomic_add(ptr addrspace(3) %p, i32 %v) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 1028
  %r = atomicrmw add ptr addrspace(3) %q, i32 %v monotonic, align 4
  ret i32 %r
}

; count: <= 3
define i8 @offset_too_large_illegal(ptr addrspace(3) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 65536
  %r = load i8, ptr addrspace(3) %q, align 1
  ret i8 %r
}
