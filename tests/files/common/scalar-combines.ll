; Scalar combines, each beside a near miss.
; compare-all:

; count(aarch64): 2
define i32 @redundant_mask(i32 %x) nounwind {
  %top = lshr i32 %x, 24
  %r = and i32 %top, 511
  ret i32 %r
}

; run: needed_mask(-1) == 511
define i32 @needed_mask(i32 %x) nounwind {
  %top = lshr i32 %x, 22
  %r = and i32 %top, 511
  ret i32 %r
}

; expect(aarch64): ror
; count(aarch64): 2
define i32 @rotate(i32 %x) nounwind {
  %up = shl i32 %x, 7
  %down = lshr i32 %x, 25
  %r = add i32 %up, %down
  ret i32 %r
}

; reject(aarch64): ror
define i32 @overlapping_shifts(i32 %x) nounwind {
  %up = shl i32 %x, 7
  %down = lshr i32 %x, 24
  %r = add i32 %up, %down
  ret i32 %r
}

; expect(aarch64): ror
; count(aarch64): 2
define i32 @rotate_back(i32 %x, i32 %y) nounwind {
  %n = sub i32 32, %y
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}

; reject(aarch64): mul
; count(aarch64): 2
define i32 @times_nine(i32 %x) nounwind {
  %r = mul i32 %x, 9
  ret i32 %r
}

; count(aarch64): 2
define i32 @cancelled(i32 %x, i32 %y, i32 %z) nounwind {
  %sum = add i32 %x, %y
  %less = sub i32 %sum, %z
  %r = sub i32 %less, %x
  ret i32 %r
}

; count(aarch64): 3
define i32 @magnitude(i32 %x) nounwind {
  %sign = ashr i32 %x, 31
  %sum = add i32 %x, %sign
  %r = xor i32 %sum, %sign
  ret i32 %r
}

; reject(aarch64): cneg
define i32 @not_a_magnitude(i32 %x) nounwind {
  %sign = ashr i32 %x, 30
  %sum = add i32 %x, %sign
  %r = xor i32 %sum, %sign
  ret i32 %r
}

; count(aarch64): 3
; run: fits_a_byte(-128) == true
; run: fits_a_byte(128) == false
define i1 @fits_a_byte(i32 %x) nounwind {
  %biased = add i32 %x, 128
  %r = icmp ult i32 %biased, 256
  ret i1 %r
}

; run: nearly_fits_a_byte(127) == false
define i1 @nearly_fits_a_byte(i32 %x) nounwind {
  %biased = add i32 %x, 128
  %r = icmp ult i32 %biased, 255
  ret i1 %r
}

; run: between(-4) == false
; run: between(-3) == true
; run: between(8) == true
; run: between(9) == false
define i1 @between(i32 %x) nounwind {
  %above = icmp sgt i32 %x, -4
  %below = icmp slt i32 %x, 9
  %r = and i1 %above, %below
  ret i1 %r
}

; run: empty_range(3) == false
define i1 @empty_range(i32 %x) nounwind {
  %above = icmp sgt i32 %x, 9
  %below = icmp slt i32 %x, 9
  %r = and i1 %above, %below
  ret i1 %r
}

; count(aarch64): 2
define i32 @decided_by_bits(i32 %x, i32 %y) nounwind {
  %byte = and i32 %x, 255
  %inside = icmp ult i32 %byte, 256
  %r = select i1 %inside, i32 %y, i32 0
  ret i32 %r
}

; run: scaled_before_extension(0x20000001) == 8
define i64 @scaled_before_extension(i32 %x) nounwind {
  %scaled = shl i32 %x, 3
  %r = zext i32 %scaled to i64
  ret i64 %r
}

; run: offset_before_extension(0x7fffffff) == -2147483648
define i64 @offset_before_extension(i32 %x) nounwind {
  %next = add i32 %x, 1
  %r = sext i32 %next to i64
  ret i64 %r
}

; count(aarch64): <= 4
define i32 @three_way(i32 %x, i32 %y) nounwind {
  %r = call i32 @llvm.scmp.i32.i32(i32 %x, i32 %y)
  ret i32 %r
}

; reject(aarch64): fdiv
define float @halved(float %x) nounwind {
  %r = fdiv float %x, 2.0
  ret float %r
}

; expect(aarch64): fdiv
define float @third(float %x) nounwind {
  %r = fdiv float %x, 3.0
  ret float %r
}

; run: plus_zero(0x80000000) == 0x00000000
define float @plus_zero(float %x) nounwind {
  %r = fadd float %x, 0.0
  ret float %r
}

; count: 2
define i32 @cancelled_subtrahend(i32 %x, i32 %y, i32 %z) nounwind {
  %less = sub i32 %y, %x
  %lesser = sub i32 %less, %z
  %r = add i32 %lesser, %x
  ret i32 %r
}

; reject(arm): mul
; count: 3
define i32 @times_seventeen_by_thirty_three(i32 %x) nounwind {
  %r = mul i32 %x, 561
  ret i32 %r
}

; The sentinel is never put in a register.
; count(aarch64): 4
define i32 @value_unless_sentinel(i32 %a, i32 %default, i32 %i, i32 %n) nounwind {
  %outside = icmp uge i32 %i, %n
  %found = select i1 %outside, i32 7, i32 %a
  %present = icmp ne i32 %found, 7
  %r = select i1 %present, i32 %found, i32 %default
  ret i32 %r
}
