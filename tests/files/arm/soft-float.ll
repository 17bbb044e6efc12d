; flags: -float-abi=soft
; compare-all:

; expect: bl __aeabi_fadd
; expect: bl __aeabi_fmul
; reject: v.*
define float @single(float %a, float %b) #0 {
  %sum = fadd float %a, %b
  %r = fmul float %sum, 3.0
  ret float %r
}

; expect: bl __aeabi_dcmplt
; reject: v.*
define double @choose(double %a, double %b, ptr %p) #0 {
  %less = fcmp olt double %a, %b
  %size = call double @llvm.fabs.f64(double %a)
  %minus = fneg double %b
  %r = select i1 %less, double %size, double %minus
  store double %r, ptr %p
  ret double %r
}

define i32 @unordered(float %a, float %b) #0 {
  %differ = fcmp one float %a, %b
  %above = fcmp ugt float %a, %b
  %both = xor i1 %differ, %above
  %r = zext i1 %both to i32
  ret i32 %r
}

define i64 @conversions(i16 %small, i32 %word) #0 {
  %a = sitofp i16 %small to float
  %b = uitofp i32 %word to double
  %wide = fpext float %a to double
  %sum = fadd double %wide, %b
  %r = fptosi double %sum to i64
  ret i64 %r
}

attributes #0 = { "use-soft-float"="true" }

; expect: bl __aeabi_f2iz
; compare: no
define i8 @to_byte(float %a) #0 {
  %r = fptosi float %a to i8
  ret i8 %r
}
