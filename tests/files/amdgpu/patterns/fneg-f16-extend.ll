; flags: -mcpu=gfx700
; A negated half-to-float convert flips bit 15 of its input, which becomes a source modifier. Condition: always valid; for targets without f16 arithmetic.

; count: <= 3
define float @loaded_half(ptr addrspace(1) %p) nounwind {
  %h = load half, ptr addrspace(1) %p, align 2
  %e = fpext half %h to float
  %r = fneg float %e
  ret float %r
}

; count: <= 2
define float @half_bits(i16 %b) nounwind {
  %h = bitcast i16 %b to half
  %n = fneg half %h
  %r = fpext half %n to float
  ret float %r
}
