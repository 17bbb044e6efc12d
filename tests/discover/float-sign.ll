; Floats, with a flag that frees the sign of zero.
; flags: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; without: negate-sum
define float @opposite(float %a, float %b) {
  %sum = fadd nsz float %a, %b
  %negated = fneg float %sum
  ret float %negated
}
