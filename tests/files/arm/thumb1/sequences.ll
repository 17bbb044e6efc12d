; What Thumb-1 has no instruction for.
; compare-all:

; expect: lsls r0, r0, #20
; count: 3
define i32 @shifted_constant() optsize {
  ret i32 267386880
}

; expect: lsls
; expect: asrs
; count: 3
define i32 @signed_field(i32 %x) {
  %shifted = lshr i32 %x, 5
  %field = trunc i32 %shifted to i11
  %r = sext i11 %field to i32
  ret i32 %r
}

; expect: adcs
; reject: beq|bne
define i32 @equal(i32 %a, i32 %b) {
  %same = icmp eq i32 %a, %b
  %r = zext i1 %same to i32
  ret i32 %r
}

; Nearly every instruction would spoil the carry between the halves.
define i64 @carries(i64 %a, i64 %b, ptr %p) {
  %x = xor i64 %a, 21474836483
  %y = shl i64 %b, 3
  %sum = add i64 %x, %y
  store i64 %sum, ptr %p
  %less = icmp slt i64 %sum, %a
  %r = select i1 %less, i64 %y, i64 300
  ret i64 %r
}

; expect: bl __aeabi_lmul
define i32 @upper_product(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %upper = lshr i64 %product, 32
  %r = trunc i64 %upper to i32
  ret i32 %r
}

; run: counts(0) == 0x2020
; run: counts(0x1000) == 0x130c
define i32 @counts(i32 %x) {
  %leading = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %trailing = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %raised = shl i32 %leading, 8
  %r = or i32 %raised, %trailing
  ret i32 %r
}

; count: 4 ldrb
define i32 @unaligned(ptr %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

@counter = internal global i32 41

; run: global() == 41
define i32 @global() {
  %r = load i32, ptr @counter
  ret i32 %r
}

define internal i32 @six(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) noinline {
  %r = sub i32 %e, %f
  ret i32 %r
}

; count: 2 str .*\[sp
define i32 @stack_arguments(i32 %a, i32 %b) {
  %x = call i32 @six(i32 %a, i32 %b, i32 2, i32 3, i32 %b, i32 %a)
  %r = add i32 %x, 1
  ret i32 %r
}

; compare: %x in 0..5
define i32 @table_branch(i32 %x, i32 %y) {
  switch i32 %x, label %other [i32 0, label %zero
                               i32 1, label %one
                               i32 2, label %two
                               i32 3, label %three]
zero:
  %sum = add i32 %y, 300
  ret i32 %sum
one:
  %product = mul i32 %y, %y
  ret i32 %product
two:
  %masked = and i32 %y, -4096
  ret i32 %masked
three:
  %quotient = sdiv i32 %y, %x
  ret i32 %quotient
other:
  ret i32 0
}

; The third double goes on the stack.
; count: 2 bl fma
; compare: no
define <2 x double> @fused(<2 x double> %a, <2 x double> %b) {
  %r = call <2 x double> @llvm.fma(<2 x double> %a, <2 x double> %b, <2 x double> %a)
  ret <2 x double> %r
}

; run: fused_once(3.0, 5.0, -1.0) == 14.0
define double @fused_once(double %a, double %b, double %c) {
  %r = call double @llvm.fma(double %a, double %b, double %c)
  ret double %r
}
