; A comparison that runs under the flags of another.
; flags: -mtriple=armv7a-linux-gnueabihf -mcpu=cortex-a9
; without: and-chains-comparison or-chains-comparison
define i32 @inside(i32 %column, i32 %row, i32 %right, i32 %bottom) {
  %across = icmp slt i32 %column, %right
  %down = icmp slt i32 %row, %bottom
  %both = and i1 %across, %down
  %chosen = select i1 %both, i32 %column, i32 0
  ret i32 %chosen
}
