; VFP, and the conversions that it lacks.
; flags: -mcpu=cortex-a9
; compare-all:

; expect: vmla.f32
; count: 2
define float @multiply_add(float %a, float %b, float %c) {
  %p = fmul float %b, %c
  %r = fadd float %a, %p
  ret float %r
}

; expect: vcmp.f64 d1, #0
; count: 4
define double @choose_by_sign(double %a, double %b) {
  %k = fcmp olt double %b, 0.0
  %r = select i1 %k, double %b, double %a
  ret double %r
}

; reject: bl?
define double @sitofp_to_double(i64 %a) {
  %r = sitofp i64 %a to double
  ret double %r
}

; reject: bl?
define double @uitofp_to_double(i64 %a) {
  %r = uitofp i64 %a to double
  ret double %r
}

; expect: bl __aeabi_l2f
define float @long_to_float(i64 %a) {
  %r = sitofp i64 %a to float
  ret float %r
}

; reject: bl?
; compare: no
; run: double_to_long(-4294967297.75) == -4294967297
; run: double_to_long(-0.5) == 0
; run: double_to_long(-9223372036854775808.0) == 0x8000000000000000
define i64 @double_to_long(double %a) {
  %r = fptosi double %a to i64
  ret i64 %r
}

define i64 @saturating_fptosi(double %a) {
  %r = call i64 @llvm.fptosi.sat.i64.f64(double %a)
  ret i64 %r
}

define i64 @saturating_fptoui(double %a) {
  %r = call i64 @llvm.fptoui.sat.i64.f64(double %a)
  ret i64 %r
}

; reject: bl?
; run: minimum(0.0, -0.0) == 0x80000000
; run: minimum(0x00000002, 0x00000001) == 0x00000001
define float @minimum(float %a, float %b) {
  %r = call float @llvm.minimum.f32(float %a, float %b)
  ret float %r
}

; expect: bl floor
; compare: no
define double @floor_by_library(double %a) {
  %r = call double @llvm.floor.f64(double %a)
  ret double %r
}

; expect: vmla.f64
; count: 2
; compare: no
; run: fusing_is_optional(1.0, 2.0, 3.0) == 7.0
define double @fusing_is_optional(double %a, double %b, double %c) {
  %r = call double @llvm.fmuladd.f64(double %b, double %c, double %a)
  ret double %r
}

; llc would split the first multiply-add if the second came straight after it.
; count: 2 vmla.f32
define void @blend_into(ptr %to, ptr %from, float %share, float %gain, i32 %n) #9 {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr float, ptr %from, i32 %i
  %a = load float, ptr %at
  %part = fmul float %share, %gain
  %scaled = fmul float %a, %part
  %mixed = fadd float %a, %scaled
  %out = getelementptr float, ptr %to, i32 %i
  %old = load float, ptr %out
  %added = fmul float %mixed, %gain
  %new = fadd float %old, %added
  store float %new, ptr %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

attributes #9 = { "target-cpu"="cortex-a9" }

; reject: bl?
; run: rounds_down(-2.5) == -3
; run: rounds_down(-3.0) == -3
; run: rounds_down(2.5) == 2
; compare: no
define i32 @rounds_down(float %x) {
  %whole = call float @llvm.floor.f32(float %x)
  %r = fptosi float %whole to i32
  ret i32 %r
}

; reject: bl?
; run: rounds_up(-2147483648.5) == -2147483648
; run: rounds_up(0.25) == 1
; compare: no
define i32 @rounds_up(double %x) {
  %whole = call double @llvm.ceil.f64(double %x)
  %r = fptosi double %whole to i32
  ret i32 %r
}
