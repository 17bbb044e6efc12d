; Lanes that widen, narrow, average and saturate.
; compare-all:

; expect(aarch64): umull
; expect(arm): vmull.u8
; count: 2
define <8 x i16> @long_product(<8 x i8> %a, <8 x i8> %b) {
  %x = zext <8 x i8> %a to <8 x i16>
  %y = zext <8 x i8> %b to <8 x i16>
  %r = mul <8 x i16> %x, %y
  ret <8 x i16> %r
}

; reject: [us]mull|vmull.*
define <8 x i16> @mixed_signs(<8 x i8> %a, <8 x i8> %b) {
  %x = zext <8 x i8> %a to <8 x i16>
  %y = sext <8 x i8> %b to <8 x i16>
  %r = mul <8 x i16> %x, %y
  ret <8 x i16> %r
}

; expect(aarch64): urhadd
; expect(arm): vrhadd.u8
; count: 2
define <16 x i8> @average_in_words(<16 x i8> %a, <16 x i8> %b) {
  %x = zext <16 x i8> %a to <16 x i32>
  %y = zext <16 x i8> %b to <16 x i32>
  %s = add <16 x i32> %x, %y
  %t = add <16 x i32> %s, splat (i32 1)
  %h = lshr <16 x i32> %t, splat (i32 1)
  %r = trunc <16 x i32> %h to <16 x i8>
  ret <16 x i8> %r
}

; expect(aarch64): uabd
; expect(arm): vabd.u8
; count: 2
define <8 x i8> @distance(<8 x i8> %a, <8 x i8> %b) {
  %x = zext <8 x i8> %a to <8 x i32>
  %y = zext <8 x i8> %b to <8 x i32>
  %d = sub <8 x i32> %x, %y
  %m = call <8 x i32> @llvm.abs.v8i32(<8 x i32> %d, i1 false)
  %r = trunc <8 x i32> %m to <8 x i8>
  ret <8 x i8> %r
}

; expect(aarch64): sqxtun
; expect(arm): vqmovun.s16
; count: 2
define <8 x i8> @clamp_by_sign(<8 x i16> %x) {
  %out = icmp ugt <8 x i16> %x, splat (i16 255)
  %up = icmp sgt <8 x i16> %x, splat (i16 -1)
  %edge = sext <8 x i1> %up to <8 x i8>
  %low = trunc <8 x i16> %x to <8 x i8>
  %r = select <8 x i1> %out, <8 x i8> %edge, <8 x i8> %low
  ret <8 x i8> %r
}

; reject: urshr|vrshr.*
define <8 x i16> @rounding_may_wrap(<8 x i16> %x) {
  %s = add <8 x i16> %x, splat (i16 8)
  %r = lshr <8 x i16> %s, splat (i16 4)
  ret <8 x i16> %r
}

; expect(aarch64): uaddlv
; count(arm): <= 6
define i32 @sum_of_bytes(<16 x i8> %a) {
  %x = zext <16 x i8> %a to <16 x i32>
  %r = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %x)
  ret i32 %r
}

define i8 @short_minimum(ptr %p) {
  %x = load <4 x i8>, ptr %p
  %r = call i8 @llvm.vector.reduce.umin.v4i8(<4 x i8> %x)
  ret i8 %r
}

; expect(aarch64): fdiv
; expect(arm): vrecpe.f32
define <4 x i16> @quotients(<4 x i16> %a, <4 x i16> %b) {
  %d = or <4 x i16> %b, splat (i16 1)
  %r = udiv <4 x i16> %a, %d
  ret <4 x i16> %r
}

; count: 4
define <4 x i32> @counts(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.ctpop.v4i32(<4 x i32> %a)
  ret <4 x i32> %r
}

; expect(aarch64): udot|umull
define i32 @dot_product(<16 x i8> %a, <16 x i8> %b, <4 x i32> %s) {
  %x = zext <16 x i8> %a to <16 x i32>
  %y = zext <16 x i8> %b to <16 x i32>
  %m = mul <16 x i32> %x, %y
  %p = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v16i32(<4 x i32> %s, <16 x i32> %m)
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %p)
  ret i32 %r
}
