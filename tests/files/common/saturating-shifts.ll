; compare: %n in 0..31
define i32 @unsigned_word(i32 %x, i32 %n) {
  %r = call i32 @llvm.ushl.sat.i32(i32 %x, i32 %n)
  ret i32 %r
}

; compare: %n in 0..15
define i16 @signed_half(i16 %x, i16 %n) {
  %r = call i16 @llvm.sshl.sat.i16(i16 %x, i16 %n)
  ret i16 %r
}

; compare: %n in 0..31
define <4 x i32> @signed_lanes(<4 x i32> %x, <4 x i32> %n) {
  %r = call <4 x i32> @llvm.sshl.sat.v4i32(<4 x i32> %x, <4 x i32> %n)
  ret <4 x i32> %r
}
