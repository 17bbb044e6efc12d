; flags: -mcpu=gfx700
; A negated compare-and-select min becomes the legacy max of negated operands, and the reverse; the legacy reciprocal negates its input. Condition: operand order keeps the choice made for NaN.

; count: <= 2
define float @min_to_max(float %a, float %b) nounwind {
  %c = fcmp olt float %a, %b
  %m = select i1 %c, float %a, float %b
  %r = fneg float %m
  ret float %r
}

; count: <= 3
define float @max_to_min_constant(float %a) nounwind {
  %c = fcmp ogt float %a, 4.0
  %m = select i1 %c, float %a, float 4.0
  %r = fneg float %m
  ret float %r
}

; count: <= 2
define float @legacy_reciprocal(float %a) nounwind {
  %e = call nsz float @llvm.amdgcn.rcp.legacy(float %a)
  %r = fneg nsz float %e
  ret float %r
}

declare float @llvm.amdgcn.rcp.legacy(float)
