; flags: -mtriple=amdgcn-- -mcpu=gfx700
; In uniform + divergent (either order), the uniform part becomes the buffer base and the other the vector address. Condition: the base is uniform; an immediate offset is 0 to 4095.

; count: <= 4
define i32 @uniform_base(ptr addrspace(1) inreg %p, i64 %i) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 %i
  %r = load i32, ptr addrspace(1) %q, align 4
  ret i32 %r
}

; count: <= 4
define i8 @uniform_index_largest_offset(ptr addrspace(1) %p, i64 inreg %i) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 %i
  %s = getelementptr i8, ptr addrspace(1) %q, i64 4095
  %r = load i8, ptr addrspace(1) %s, align 1
  ret i8 %r
}

; Neither addend may go in the resource descriptor.
; count: <= 7
define i32 @both_divergent_illegal(ptr addrspace(1) %p, i64 %i) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 %i
  %r = load i32, ptr addrspace(1) %q, align 4
  ret i32 %r
}
