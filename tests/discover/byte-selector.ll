; A constant that has to be solved for.
; flags: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; without: permute-for-or
define i32 @mix(i32 %a, i32 %b) {
  %top = shl i32 %b, 24
  %moved = lshr i32 %a, 8
  %middle = and i32 %moved, 65280
  %bottom = lshr i32 %b, 24
  %part = or i32 %top, %middle
  %word = or i32 %part, %bottom
  ret i32 %word
}
