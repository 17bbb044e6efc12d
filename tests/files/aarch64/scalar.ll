; Operands, bit fields, multiplies, and the select and compare families.
; flags: -mcpu=neoverse-n1
; compare-all:

; expect: sub x0, x0, w1, sxth #3
define i64 @extended_operand(i64 %a, i16 %b) {
  %x = sext i16 %b to i64
  %s = shl i64 %x, 3
  %r = sub i64 %a, %s
  ret i64 %r
}

; expect: bic w0, w0, w1, ror #5
define i32 @rotated_operand(i32 %a, i32 %b) {
  %t = call i32 @llvm.fshr.i32(i32 %b, i32 %b, i32 5)
  %n = xor i32 %t, -1
  %r = and i32 %a, %n
  ret i32 %r
}

; expect: sbfx w0, w0, #4, #7
define i32 @signed_field(i32 %a) {
  %up = shl i32 %a, 21
  %r = ashr i32 %up, 25
  ret i32 %r
}

; A narrow value's upper bits are junk, and must not shift in.
; expect: ubfx w0, w0, #3, #10
define i13 @narrow_shift(i13 %a) {
  %r = lshr i13 %a, 3
  ret i13 %r
}

; expect: bfi x0, x1, #8, #16
define i64 @inserted_field(i64 %a, i64 %b) {
  %hole = and i64 %a, -16776961
  %up = shl i64 %b, 8
  %field = and i64 %up, 16776960
  %r = or i64 %hole, %field
  ret i64 %r
}

; expect: smsubl
; count: 2
define i64 @widening_multiply(i64 %a, i32 %b, i32 %c) {
  %x = sext i32 %b to i64
  %y = sext i32 %c to i64
  %p = mul i64 %x, %y
  %r = sub i64 %a, %p
  ret i64 %r
}

; reject: smull|umull
define i64 @mixed_extensions(i32 %b, i32 %c) {
  %x = sext i32 %b to i64
  %y = zext i32 %c to i64
  %r = mul i64 %x, %y
  ret i64 %r
}

; expect: csinv
; count: 3
define i32 @inverted_arm(i32 %a, i32 %b, i32 %c) {
  %t = icmp slt i32 %a, -7
  %n = xor i32 %b, -1
  %r = select i1 %t, i32 %n, i32 %c
  ret i32 %r
}

; expect: subs
; reject: cmp
define i32 @difference_sets_the_flags(i32 %a, i32 %b, i32 %c) {
  %t = icmp ugt i32 %b, %a
  %d = sub i32 %a, %b
  %r = select i1 %t, i32 %c, i32 %d
  ret i32 %r
}

; count: 2 f?ccmp
; count: 5
define i64 @chained_tests(i64 %a, i64 %b, double %x, double %y, i32 %c) {
  %first = icmp sle i64 %a, %b
  %second = fcmp ult double %x, %y
  %third = icmp ne i32 %c, 31
  %either = or i1 %first, %second
  %all = and i1 %either, %third
  %r = select i1 %all, i64 %a, i64 %b
  ret i64 %r
}

; expect: tbn?z x\d+, #40
define i32 @bit_test(i64 %a, ptr %p) {
entry:
  %bit = and i64 %a, 1099511627776
  %set = icmp ne i64 %bit, 0
  br i1 %set, label %yes, label %no
yes:
  store i32 1, ptr %p
  ret i32 5
no:
  ret i32 6
}

; expect: fcvtms
; count: 2
; run: floor_by_hand(-2.5) == -3
; run: floor_by_hand(-2.0) == -2
; run: floor_by_hand(2.5) == 2
; compare: no
define i32 @floor_by_hand(float %x) {
  %whole = fptosi float %x to i32
  %back = sitofp i32 %whole to float
  %over = fcmp olt float %x, %back
  %step = sext i1 %over to i32
  %r = add i32 %whole, %step
  ret i32 %r
}

; Just below the least integer, the step wraps and the instruction would saturate.
; reject: fcvtms
; run: floor_that_wraps(-2147483648.5) == 2147483647
; compare: no
define i32 @floor_that_wraps(double %x) {
  %whole = fptosi double %x to i32
  %back = sitofp i32 %whole to double
  %over = fcmp olt double %x, %back
  %step = sext i1 %over to i32
  %r = add i32 %whole, %step
  ret i32 %r
}

; expect: fsqrt
; reject: bl?
; compare: no
define double @root_without_errno(double %x) {
  %r = call double @sqrt(double %x) memory(none)
  ret double %r
}

declare double @sqrt(double)

; Each subtraction sets its own flags, so neither's operands stay alive for a conditional comparison.
; count: 2 subs
; reject: ccmp
define i32 @either_difference_borrows(i64 %a, i64 %b, i64 %c, ptr %p) {
  %first = sub i64 %a, %b
  %under = icmp ult i64 %a, %b
  %second = sub i64 %c, %first
  %again = icmp ult i64 %c, %first
  %either = or i1 %under, %again
  %r = zext i1 %either to i32
  store i64 %second, ptr %p
  ret i32 %r
}

; expect: add .*lsr #39
define i32 @plus_quotient(i32 %a, i32 %b) {
  %q = udiv i32 %a, 255
  %r = add i32 %q, %b
  ret i32 %r
}

; count: 2
define i32 @field_of_byte(i8 %a) {
  %s = lshr i8 %a, 2
  %m = and i8 %s, 31
  %r = zext i8 %m to i32
  ret i32 %r
}

; expect: str xzr
define void @two_zeros(ptr %p) {
  store <2 x i32> zeroinitializer, ptr %p
  ret void
}

; expect: prfm .*#320
; expect: prfum .*#-3
define void @prefetch_ahead(ptr %p) {
  %ahead = getelementptr i8, ptr %p, i64 320
  call void @llvm.prefetch.p0(ptr %ahead, i32 0, i32 3, i32 1)
  %behind = getelementptr i8, ptr %p, i64 -3
  call void @llvm.prefetch.p0(ptr %behind, i32 1, i32 0, i32 1)
  ret void
}

; The stores pair, so neither writes the pointer back.
; expect: stp
define i64 @fills_two(ptr %p, i32 %a, i32 %b) {
  %second = getelementptr i8, ptr %p, i64 4
  store i32 %a, ptr %second
  store i32 %b, ptr %p
  %next = getelementptr i8, ptr %p, i64 8
  %low = ptrtoint ptr %next to i64
  %r = and i64 %low, 3
  ret i64 %r
}

define internal i32 @last_four(i64, i64, i64, i64, i64, i64, i64, i64, i32 %a, i8 %b, i32 %c, i16 %d) noinline {
  %x = zext i8 %b to i32
  %y = sext i16 %d to i32
  %s = sub i32 %a, %x
  %t = xor i32 %c, %y
  %r = mul i32 %s, %t
  ret i32 %r
}

; Stack arguments are stored from the stack pointer itself.
; expect: str w1, \[sp\]
; expect: str wzr
define i32 @passes_four(i64 %n, i32 %a, i8 %b, i16 %d) {
  %r = call i32 @last_four(i64 %n, i64 %n, i64 %n, i64 %n, i64 %n, i64 %n, i64 %n, i64 %n, i32 %a, i8 %b, i32 0, i16 %d)
  ret i32 %r
}
