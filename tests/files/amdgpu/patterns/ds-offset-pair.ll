; An under-aligned wide LDS access becomes a two-element access with two scaled offsets. Condition: the offset is a multiple of the element size and both scaled offsets are 0 to 255.

; count: <= 2
define i64 @load_words_largest_offset(ptr addrspace(3) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 1016
  %r = load i64, ptr addrspace(3) %q, align 4
  ret i64 %r
}

; count: <= 2
define void @store_words(ptr addrspace(3) %p, <2 x float> %v) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 12
  store <2 x float> %v, ptr addrspace(3) %q, align 4
  ret void
}

; count: <= 2
define <2 x i64> @load_doublewords_largest_offset(ptr addrspace(3) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 2032
  %r = load <2 x i64>, ptr addrspace(3) %q, align 8
  ret <2 x i64> %r
}

; The second scaled offset would be 256.
; count: <= 3
define i64 @second_offset_too_large_illegal(ptr addrspace(3) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 1020
  %r = load i64, ptr addrspace(3) %q, align 4
  ret i64 %r
}
