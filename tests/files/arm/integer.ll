; Operands, immediates, fields, multiplies and shifts.
; flags: -mcpu=cortex-a9
; compare-all:

; expect: rsb .*lsr #7
; count: 2
define i32 @shifted_minuend(i32 %a, i32 %b) {
  %s = lshr i32 %a, 7
  %r = sub i32 %s, %b
  ret i32 %r
}

; expect: eor .*lsl r2
; count: 2
; compare: %c in 0..31
define i32 @shifted_by_register(i32 %a, i32 %b, i32 %c) {
  %s = shl i32 %a, %c
  %r = xor i32 %s, %b
  ret i32 %r
}

; count: 2
define i32 @wrapping_immediate(i32 %a) {
  %r = or i32 %a, -268435441
  ret i32 %r
}

; count: 2 sub
; count: 3
define i32 @two_immediates(i32 %a) {
  %r = add i32 %a, -1193984
  ret i32 %r
}

; expect: bic
; count: 2
define i32 @clear_among_known_zeros(i16 zeroext %a) {
  %z = zext i16 %a to i32
  %r = and i32 %z, 65295
  ret i32 %r
}

; expect: sbfx
; count: 2
define i32 @signed_field(i32 %a) {
  %s = shl i32 %a, 9
  %r = ashr i32 %s, 20
  ret i32 %r
}

; expect: uxtab .*ror #8
; count: 2
define i32 @add_second_byte(i32 %a, i32 %b) {
  %s = lshr i32 %a, 8
  %m = and i32 %s, 255
  %r = add i32 %m, %b
  ret i32 %r
}

; expect: bfi
; count: 3
define i32 @insert_constant(i32 %a) {
  %m = and i32 %a, -1048561
  %r = or i32 %m, 74560
  ret i32 %r
}

; count: 2 bfi
; count: 3
define i32 @three_fields(i32 %a, i32 %b, i32 %c) {
  %x = and i32 %a, 511
  %s = shl i32 %b, 9
  %y = and i32 %s, 1048064
  %z = shl i32 %c, 20
  %o = or i32 %x, %y
  %r = or i32 %o, %z
  ret i32 %r
}

; expect: usat .*#8.*asr #6
; count: 2
define i32 @clamp_to_byte(i32 %a) {
  %s = ashr i32 %a, 6
  %l = call i32 @llvm.smax.i32(i32 %s, i32 0)
  %r = call i32 @llvm.smin.i32(i32 %l, i32 255)
  ret i32 %r
}

; expect: ssat .*#16
; count: 2
define i32 @clamp_to_halfword(i32 %a) {
  %l = call i32 @llvm.smin.i32(i32 %a, i32 32767)
  %r = call i32 @llvm.smax.i32(i32 %l, i32 -32768)
  ret i32 %r
}

; expect: smla(tb|bt)
; count: 2
define i32 @top_times_bottom(i32 %a, i16 %b, i32 %c) {
  %x = ashr i32 %a, 16
  %y = sext i16 %b to i32
  %p = mul i32 %x, %y
  %r = add i32 %p, %c
  ret i32 %r
}

; expect: smlal
; count: 2
define i64 @signed_accumulation(i64 %sum, i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %p = mul i64 %x, %y
  %r = add i64 %p, %sum
  ret i64 %r
}

; expect: umaal
; count: 2
define i64 @product_plus_two_words(i32 %a, i32 %b, i32 %c, i32 %d) {
  %w = zext i32 %a to i64
  %x = zext i32 %b to i64
  %y = zext i32 %c to i64
  %z = zext i32 %d to i64
  %p = mul i64 %y, %z
  %s = add i64 %p, %w
  %r = add i64 %s, %x
  ret i64 %r
}

; reject: bl?
define i64 @long_division_by_ten(i64 %a) {
  %r = udiv i64 %a, 10
  ret i64 %r
}

; count: 1 bl
; reject: sdiv
; compare: %b in 1..1000
define i32 @quotient_and_remainder(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  %m = srem i32 %a, %b
  %r = xor i32 %q, %m
  ret i32 %r
}

; count: <= 8
; compare: %b in 0..63
define i64 @long_shl(i64 %a, i64 %b) {
  %r = shl i64 %a, %b
  ret i64 %r
}

; count: <= 8
; compare: %b in 0..63
define i64 @long_lshr(i64 %a, i64 %b) {
  %r = lshr i64 %a, %b
  ret i64 %r
}

; count: <= 8
; compare: %b in 0..63
define i64 @long_ashr(i64 %a, i64 %b) {
  %r = ashr i64 %a, %b
  ret i64 %r
}

; expect: rrx
; count: 3
define i64 @long_halved(i64 %a) {
  %r = ashr i64 %a, 1
  ret i64 %r
}

; reject: movw
; compare:
define i32 @masked_decrement(i32 %x) {
  %sum = add i32 %x, 65535
  %r = and i32 %sum, 65535
  ret i32 %r
}

; count: 3
; compare:
define i32 @two_shifts_and_a_third(i32 %h, i32 %c) {
  %left = shl i32 %h, 5
  %right = lshr i32 %h, 2
  %both = add i32 %left, %right
  %r = add i32 %both, %c
  ret i32 %r
}

; reject: cmp
; compare:
define i32 @counts_small_ones(i32 %x, i32 %y) {
  %a = lshr i32 %x, 8
  %below = icmp ult i32 %a, 38
  %r = zext i1 %below to i32
  ret i32 %r
}

; reject: cmp
; compare:
define i32 @signed_halves_in_order(i16 signext %x, i16 signext %y) {
  %a = sext i16 %x to i32
  %b = sext i16 %y to i32
  %below = icmp slt i32 %a, %b
  %r = zext i1 %below to i32
  ret i32 %r
}

; count: 4
; compare:
define i32 @three_way(i32 %a, i32 %b) {
  %r = call i32 @llvm.scmp.i32.i32(i32 %a, i32 %b)
  ret i32 %r
}

; expect: orr .*lsl r.*
; compare: %n in 0..15
define void @sends_bits(ptr %p, i32 %bits, i32 %n) {
  %old = load i16, ptr %p
  %moved = shl i32 %bits, %n
  %narrow = trunc i32 %moved to i16
  %new = or i16 %old, %narrow
  store i16 %new, ptr %p
  ret void
}

; Only the rarer path has anything to clear.
; count: 1 and.*|uxtb.*|ubfx.*
; compare:
define zeroext i8 @next_byte(ptr %p, i32 %other) {
entry:
  %empty = icmp eq i32 %other, 1000
  br i1 %empty, label %refill, label %read
read:
  %byte = load volatile i8, ptr %p
  %loaded = load i8, ptr %p
  br label %done
refill:
  %word = load volatile i32, ptr %p
  %given = trunc i32 %word to i8
  br label %done
done:
  %r = phi i8 [%loaded, %read], [%given, %refill]
  ret i8 %r
}

; One double register fills every field.
; count: <= 7
define void @fills_long_fields(ptr %p) {
  store i64 -1, ptr %p, align 8
  %b = getelementptr i8, ptr %p, i32 8
  store i64 -1, ptr %b, align 8
  %c = getelementptr i8, ptr %p, i32 16
  store i64 -1, ptr %c, align 8
  %d = getelementptr i8, ptr %p, i32 24
  store i64 -1, ptr %d, align 8
  ret void
}

; expect: qdsub
define i32 @saturating_less_twice(i32 %a, i32 %b) {
  %twice = call i32 @llvm.sadd.sat.i32(i32 %b, i32 %b)
  %r = call i32 @llvm.ssub.sat.i32(i32 %a, i32 %twice)
  ret i32 %r
}
