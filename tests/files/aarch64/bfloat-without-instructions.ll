; compare-all:

define internal bfloat @scaled(i32 %n, bfloat %x, float %by) noinline {
  %wide = fpext bfloat %x to float
  %product = fmul float %wide, %by
  %r = fptrunc float %product to bfloat
  ret bfloat %r
}

; Results are widened, so that all NaNs compare equal.
define float @across_a_call(i16 %bits, float %by) {
  %x = bitcast i16 %bits to bfloat
  %y = call bfloat @scaled(i32 1, bfloat %x, float %by)
  %r = fpext bfloat %y to float
  ret float %r
}

; count: 1
; compare: no
define bfloat @stays_in_its_register(bfloat %x) {
  ret bfloat %x
}

define float @arithmetic(ptr %p, ptr %q) {
  %x = load bfloat, ptr %p
  %y = load bfloat, ptr %q
  %quotient = fdiv bfloat %x, %y
  %root = call bfloat @llvm.sqrt(bfloat %quotient)
  %whole = call bfloat @llvm.floor(bfloat %x)
  %less = fcmp olt bfloat %x, %y
  %signed = call bfloat @llvm.copysign(bfloat %whole, bfloat %y)
  %chosen = select i1 %less, bfloat %root, bfloat %signed
  %r = fpext bfloat %chosen to float
  ret float %r
}

; Rounding to a float first would make a tie of this.
; run: from_double(0x3ff0100000000001) == 1.0078125
define float @from_double(double %x) {
  %y = fptrunc double %x to bfloat
  %r = fpext bfloat %y to float
  ret float %r
}

; run: from_integer(0x4040000000000001) == 0x5e810000
; run: from_integer(0x4040000000000000) == 0x5e800000
; run: from_integer(-0x4040000000000001) == 0xde810000
; run: from_integer(257) == 256.0
; compare: %x in -100000..100000
define float @from_integer(i64 %x) {
  %y = sitofp i64 %x to bfloat
  %r = fpext bfloat %y to float
  ret float %r
}

; The fifth product is a tie, which llc rounds by the wrong bit.
; run: lanes(16, 704) == <0x93580000, 0x975d0000, 0x9b630000, 0x9f680000, 0xa36e0000, 0xa7730000, 0xab790000, 0xaf7e0000>
; compare: no
define <8 x float> @lanes(ptr %p, ptr %q) {
  %x = load <8 x bfloat>, ptr %p
  %y = load <8 x bfloat>, ptr %q
  %product = fmul <8 x bfloat> %x, %y
  %r = fpext <8 x bfloat> %product to <8 x float>
  ret <8 x float> %r
}
