; What Thumb-2 has and A32 lacks, and the choices that its 16-bit encodings decide.
; flags: -mcpu=cortex-a15
; compare-all:

; expect: eor r0, r0, #16711935
; count: 2
define i32 @repeated_immediate(i32 %x) {
  %r = xor i32 %x, 16711935
  ret i32 %r
}

; A32 can rotate a byte around the end of the word, and Thumb-2 cannot.
; count: 2 eor
define i32 @wrapped_immediate(i32 %x) {
  %r = xor i32 %x, -268435441
  ret i32 %r
}

; expect: subw r0, r0, #4095
define i32 @twelve_bits(i32 %x) {
  %r = add i32 %x, -4095
  ret i32 %r
}

; expect: orn r0, r0, r1, lsl #3
define i32 @or_not(i32 %x, i32 %y) {
  %shifted = shl i32 %y, 3
  %inverse = xor i32 %shifted, -1
  %r = or i32 %x, %inverse
  ret i32 %r
}

; expect: ldrsh.w r0, \[r0, r1, lsl #1\]
; compare: %i in -100..100
define i32 @scaled_halfword(ptr %p, i32 %i) {
  %at = getelementptr i16, ptr %p, i32 %i
  %x = load i16, ptr %at
  %r = sext i16 %x to i32
  ret i32 %r
}

; expect: ldr .*#-252\]
; reject: ldr .*#-256\]
define i32 @negative_offsets(ptr %p) {
  %near = getelementptr i8, ptr %p, i32 -252
  %far = getelementptr i8, ptr %p, i32 -256
  %x = load volatile i32, ptr %near
  %y = load volatile i32, ptr %far
  %r = add i32 %x, %y
  ret i32 %r
}

; expect: ite
; count: 5
define i32 @one_block(i32 %x, i32 %y) optsize {
  %less = icmp slt i32 %x, %y
  %r = select i1 %less, i32 3, i32 200
  ret i32 %r
}

; expect: lsls .*#22
; reject: tst
define i32 @bit_by_shift(i32 %x, i32 %a, i32 %b) optsize {
  %bit = and i32 %x, 512
  %clear = icmp eq i32 %bit, 0
  %r = select i1 %clear, i32 %a, i32 %b
  ret i32 %r
}

; A load and its word take six bytes, and two moves eight.
; expect: ldr
; reject: movt
define i32 @pooled_constant() optsize {
  ret i32 305419896
}

; The difference has the operands of the lower words' comparison the other way round, and so another carry.
define i32 @borrow_beside_difference(i64 %a, i64 %b) {
  %low_a = trunc i64 %a to i32
  %low_b = trunc i64 %b to i32
  %difference = sub i32 %low_b, %low_a
  %less = icmp ult i64 %a, %b
  %r = select i1 %less, i32 %difference, i32 7
  ret i32 %r
}

; expect: tbb
; compare: %x in 0..7
define i32 @table_branch(i32 %x, i32 %y) {
  switch i32 %x, label %other [i32 0, label %zero
                               i32 1, label %one
                               i32 2, label %two
                               i32 3, label %three
                               i32 4, label %four]
zero:
  %sum = add i32 %y, 9
  ret i32 %sum
one:
  %product = mul i32 %y, %y
  ret i32 %product
two:
  %shifted = lshr i32 %y, 5
  ret i32 %shifted
three:
  %quotient = udiv i32 1000, %x
  ret i32 %quotient
four:
  %flipped = xor i32 %y, 77
  ret i32 %flipped
other:
  ret i32 0
}
