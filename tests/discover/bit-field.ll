; An operator of the target's, with a position and a width.
; flags: -mtriple=armv7a-linux-gnueabihf -mcpu=cortex-a9
; without: insert-between-masks
define i32 @set_field(i32 %word, i32 %source) {
  %cleared = and i32 %word, -8177
  %field = and i32 %source, 8176
  %merged = or i32 %cleared, %field
  ret i32 %merged
}
