; A constant added to a uniform constant-memory address goes in the scalar load's offset field. Condition: on gfx900, 0 to 2^20 - 1.

; count: <= 3
define i32 @small_offset(ptr addrspace(4) inreg %p) nounwind {
  %q = getelementptr i8, ptr addrspace(4) %p, i64 4
  %r = load i32, ptr addrspace(4) %q, align 4
  ret i32 %r
}

; count: <= 4
define <2 x i32> @nineteen_bit_offset(ptr addrspace(4) inreg %p) nounwind {
  %q = getelementptr i8, ptr addrspace(4) %p, i64 524284
  %r = load <2 x i32>, ptr addrspace(4) %q, align 4
  ret <2 x i32> %r
}

; expect: s_load_dwordx4 .*0xffffc
; count: <= 6
define <4 x i32> @largest_aligned_offset(ptr addrspace(4) inreg %p) nounwind {
  %q = getelementptr i8, ptr addrspace(4) %p, i64 1048572
  %r = load <4 x i32>, ptr addrspace(4) %q, align 4
  ret <4 x i32> %r
}

; count: <= 4
define i32 @offset_too_large_illegal(ptr addrspace(4) inreg %p) nounwind {
  %q = getelementptr i8, ptr addrspace(4) %p, i64 1048576
  %r = load i32, ptr addrspace(4) %q, align 4
  ret i32 %r
}
