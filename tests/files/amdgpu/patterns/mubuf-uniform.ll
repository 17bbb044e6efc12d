; flags: -mtriple=amdgcn-- -mcpu=gfx700
; A uniform address becomes the buffer base, with no vector address. Condition: the address is uniform; an immediate offset is 0 to 4095.

; count: <= 4
define void @store_no_offset(ptr addrspace(1) inreg %p, i32 %v) nounwind {
  store i32 %v, ptr addrspace(1) %p, align 4
  ret void
}

; count: <= 4
define void @store_largest_offset(ptr addrspace(1) inreg %p, i8 %v) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4095
  store i8 %v, ptr addrspace(1) %q, align 1
  ret void
}

; count: <= 6
define void @negative_offset_illegal(ptr addrspace(1) inreg %p, i32 %v) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 -4
  store i32 %v, ptr addrspace(1) %q, align 4
  ret void
}
