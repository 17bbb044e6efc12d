; Masks, shuffles, and vectors of awkward lengths.
; compare-all:

; count: <= 7
define <8 x i16> @masks_of_two_widths(<8 x i8> %a, <8 x i16> %b, <8 x i16> %c) {
  %m = icmp slt <8 x i8> %a, zeroinitializer
  %n = icmp ult <8 x i16> %b, %c
  %both = and <8 x i1> %m, %n
  %r = select <8 x i1> %both, <8 x i16> %b, <8 x i16> %c
  ret <8 x i16> %r
}

define i16 @mask_as_number(<16 x i8> %a) {
  %m = icmp slt <16 x i8> %a, zeroinitializer
  %r = bitcast <16 x i1> %m to i16
  ret i16 %r
}

define <16 x i8> @number_as_mask(i16 %a) {
  %m = bitcast i16 %a to <16 x i1>
  %r = sext <16 x i1> %m to <16 x i8>
  ret <16 x i8> %r
}

define <2 x i32> @doubles_compared(<2 x double> %a, <2 x double> %b) {
  %m = fcmp olt <2 x double> %a, %b
  %r = sext <2 x i1> %m to <2 x i32>
  ret <2 x i32> %r
}

define <2 x i64> @long_lanes_compared(<2 x i64> %a, <2 x i64> %b) {
  %m = icmp ult <2 x i64> %a, %b
  %r = select <2 x i1> %m, <2 x i64> %a, <2 x i64> %b
  ret <2 x i64> %r
}

; expect(aarch64): zip1
; expect(arm): vzip.16
; count: 2
define <8 x i16> @interleave(<8 x i16> %a, <8 x i16> %b) {
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11>
  ret <8 x i16> %r
}

; expect(aarch64): ext
; expect(arm): vext.*
; compare: no
define <4 x i32> @slide_with_gaps(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 poison, i32 3, i32 4>
  ret <4 x i32> %r
}

; expect(aarch64): tbl
; expect(arm): vtbl.8
define <8 x i8> @scatter(<8 x i8> %a, <8 x i8> %b) {
  %r = shufflevector <8 x i8> %a, <8 x i8> %b, <8 x i32> <i32 9, i32 3, i32 3, i32 14, i32 0, i32 7, i32 8, i32 2>
  ret <8 x i8> %r
}

; expect(aarch64): uzp1
; expect(arm): vuzp.16
define <8 x i16> @every_other_of_odd_length(ptr %p) {
  %x = load <15 x i16>, ptr %p, align 2
  %r = shufflevector <15 x i16> %x, <15 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  ret <8 x i16> %r
}

define void @three_lanes(ptr %p, ptr %q) {
  %x = load <3 x i32>, ptr %p
  %y = mul <3 x i32> %x, <i32 3, i32 5, i32 7>
  store <3 x i32> %y, ptr %q
  ret void
}

define void @odd_width(ptr %p, ptr %q) {
  %x = load <4 x i32>, ptr %p
  %y = trunc <4 x i32> %x to <4 x i24>
  %z = ashr <4 x i24> %y, splat (i24 3)
  %w = zext <4 x i24> %z to <4 x i32>
  store <4 x i32> %w, ptr %q
  ret void
}

; compare: %i in 0..7, %j in 0..7
define i16 @variable_lane(<8 x i16> %a, i16 %x, i32 %i, i32 %j) {
  %v = insertelement <8 x i16> %a, i16 %x, i32 %i
  %r = extractelement <8 x i16> %v, i32 %j
  ret i16 %r
}

; expect(aarch64): ld3
; expect(arm): vld3.8
; expect(aarch64): st2
; expect(arm): vst2.8
define void @swap_fields(ptr %p, ptr %q) {
  %x = load <24 x i8>, ptr %p
  %r = shufflevector <24 x i8> %x, <24 x i8> poison, <8 x i32> <i32 0, i32 3, i32 6, i32 9, i32 12, i32 15, i32 18, i32 21>
  %b = shufflevector <24 x i8> %x, <24 x i8> poison, <8 x i32> <i32 2, i32 5, i32 8, i32 11, i32 14, i32 17, i32 20, i32 23>
  %y = shufflevector <8 x i8> %b, <8 x i8> %r, <16 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11, i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  store <16 x i8> %y, ptr %q
  ret void
}

define <32 x i1> @long_mask_argument(<32 x i1> %a, <32 x i1> %b) {
  %r = xor <32 x i1> %a, %b
  ret <32 x i1> %r
}

define i64 @first_zero(<4 x i32> %a) {
  %m = icmp eq <4 x i32> %a, zeroinitializer
  %r = call i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1> %m, i1 false)
  ret i64 %r
}

define i64 @first_negative(<16 x i8> %a) {
  %m = icmp slt <16 x i8> %a, zeroinitializer
  %r = call i64 @llvm.experimental.cttz.elts.i64.v16i1(<16 x i1> %m, i1 false)
  ret i64 %r
}

define float @sum_as_floats(<4 x i8> %a) {
  %f = uitofp <4 x i8> %a to <4 x float>
  %r = call reassoc float @llvm.vector.reduce.fadd.v4f32(float -0.0, <4 x float> %f)
  ret float %r
}

; ARM compares these lane by lane. The mask and its inverse must not hide that by giving each other.
; compare:
define void @mask_and_inverse(ptr %p, <2 x i16> %same) {
  %x = load <2 x double>, ptr %p
  %always = icmp sle <2 x i16> %same, %same
  %kept = select <2 x i1> %always, <2 x double> %x, <2 x double> zeroinitializer
  %not_less = fcmp uge <2 x double> %kept, %x
  %less = xor <2 x i1> %always, %not_less
  %r = select <2 x i1> %less, <2 x i16> splat (i16 -16), <2 x i16> splat (i16 32767)
  store <2 x i16> %r, ptr %p
  ret void
}

; expect(aarch64): faddp
; count: 2
define float @sum_of_two_lanes(<2 x float> %v) {
  %high = shufflevector <2 x float> %v, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %sums = fadd <2 x float> %v, %high
  %sum = extractelement <2 x float> %sums, i32 0
  ret float %sum
}
