; A constant added to a global or flat address goes in the offset field. Condition: on gfx900, -4096 to 4095 for global and 0 to 4095 for flat.

; count: <= 2
define i8 @global_largest_offset(ptr addrspace(1) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4095
  %r = load i8, ptr addrspace(1) %q, align 1
  ret i8 %r
}

; count: <= 2
define void @global_smallest_offset(ptr addrspace(1) %p, i32 %v) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 -4096
  store i32 %v, ptr addrspace(1) %q, align 4
  ret void
}

; count: <= 2
define i8 @flat_largest_offset(ptr %p) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i64 4095
  %r = load i8, ptr %q, align 1
  ret i8 %r
}

; count: <= 4
define i8 @flat_negative_offset_illegal(ptr %p) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i64 -1
  %r = load i8, ptr %q, align 1
  ret i8 %r
}
