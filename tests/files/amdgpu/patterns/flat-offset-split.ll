; An offset too large for the field is split into a 64-bit add and a part that fits. Condition: both parts have the same sign, so a flat base stays in the same object.

; count: <= 4
define i32 @global_just_too_large(ptr addrspace(1) %p) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4100
  %r = load i32, ptr addrspace(1) %q, align 4
  ret i32 %r
}

; count: <= 3
define void @global_large_negative(ptr addrspace(1) %p, i32 %v) nounwind {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 -8589934700
  store i32 %v, ptr addrspace(1) %q, align 4
  ret void
}

; count: <= 4
define i8 @flat_large(ptr %p) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i64 12287
  %r = load i8, ptr %q, align 1
  ret i8 %r
}

; The flat field is unsigned, so no part of a negative offset may go in it.
; count: <= 4
define i8 @flat_negative_illegal(ptr %p) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i64 -4100
  %r = load i8, ptr %q, align 1
  ret i8 %r
}
