; A value that takes two registers.
; flags: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; without: add-identity
define i64 @advance(i64 %position, i32 %whole) {
  %wide = zext i32 %whole to i64
  %scaled = shl i64 %wide, 32
  %next = add i64 %scaled, %position
  ret i64 %next
}
