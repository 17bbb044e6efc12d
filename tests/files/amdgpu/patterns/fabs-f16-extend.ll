; flags: -mcpu=gfx700
; The absolute value of a half-to-float convert clears bit 15 of its input, which becomes a source modifier. Condition: always valid; for targets without f16 arithmetic.

; count: <= 3
define float @loaded_half(ptr addrspace(1) %p) nounwind {
  %h = load half, ptr addrspace(1) %p, align 2
  %e = fpext half %h to float
  %r = call float @llvm.fabs.f32(float %e)
  ret float %r
}

; count: <= 2
define float @half_bits_negated(i16 %b) nounwind {
  %h = bitcast i16 %b to half
  %e = fpext half %h to float
  %a = call float @llvm.fabs.f32(float %e)
  %r = fneg float %a
  ret float %r
}

declare float @llvm.fabs.f32(float)
