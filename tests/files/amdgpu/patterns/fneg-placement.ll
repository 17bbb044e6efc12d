; A negation stays on its users when their modifier is free, and otherwise moves into its source, whose other users negate it back. Condition: always valid; a cost choice.

; count: <= 3
define float @free_in_user(float %a, float %b, float %c, float %d) nounwind {
  %m = call float @llvm.maxnum.f32(float %a, float %b)
  %n = fneg float %m
  %r = call float @llvm.fma.f32(float %n, float %c, float %d)
  ret float %r
}

; count: <= 4
define float @other_user_negates_back(float %a, float %b, float %c, ptr addrspace(1) %p) nounwind {
  %m = fmul float %a, %b
  %n = fneg float %m
  store float %n, ptr addrspace(1) %p, align 4
  %r = fmul float %m, %c
  ret float %r
}

; Both signs are needed in registers, so moving the negation saves nothing.
; count: <= 4
define float @both_signs_unprofitable(float %a, float %b, ptr addrspace(1) %p) nounwind {
  %m = fmul float %a, %b
  %n = fneg float %m
  store float %n, ptr addrspace(1) %p, align 4
  ret float %m
}

declare float @llvm.fma.f32(float, float, float)
declare float @llvm.maxnum.f32(float, float)
