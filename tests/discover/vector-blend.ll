; Vectors, lane by lane.
; flags: -mtriple=aarch64-linux-gnu -mcpu=neoverse-n1
; without: blend-by-constants
define <8 x i16> @blend(<8 x i16> %a, <8 x i16> %b) {
  %kept = and <8 x i16> %a, splat (i16 2016)
  %rest = and <8 x i16> %b, splat (i16 -2017)
  %pixel = or <8 x i16> %kept, %rest
  ret <8 x i16> %pixel
}
