; (x op C) op y is regrouped so that constants move outward and merge. Condition: op is associative and commutative; done when the inner result has one use.

; count: <= 2
define i32 @add_constants_merge(i32 %x, i32 %y) nounwind {
  %a = add i32 %x, 100
  %b = add i32 %a, %y
  %r = add i32 %b, -60
  ret i32 %r
}

; count: <= 3
define i32 @xor_constants_merge(i32 %x, i32 %y) nounwind {
  %a = xor i32 %x, 4080
  %b = xor i32 %y, %a
  %r = xor i32 %b, 4095
  ret i32 %r
}

; The inner sum is needed anyway.
; count: <= 4
define i32 @second_use_unprofitable(i32 %x, i32 %y, ptr addrspace(1) %p) nounwind {
  %a = add i32 %x, 100
  store i32 %a, ptr addrspace(1) %p, align 4
  %r = add i32 %a, %y
  ret i32 %r
}

; Floating-point addition is not associative.
; count: <= 4
define float @float_add_illegal(float %x, float %y) nounwind {
  %a = fadd float %x, 100.0
  %b = fadd float %a, %y
  %r = fadd float %b, -60.0
  ret float %r
}
