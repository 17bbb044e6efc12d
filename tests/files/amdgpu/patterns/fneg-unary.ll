; -f(x) becomes f(-x), and -f(-x) becomes f(x), for extend, trunc, round-to-even, sin, canonicalize and reciprocal. Condition: f is an odd function.

; count: <= 2
define double @extend(float %a) nounwind {
  %e = fpext float %a to double
  %r = fneg double %e
  ret double %r
}

; count: <= 2
define float @reciprocal_negated_twice(float %a) nounwind {
  %n = fneg float %a
  %e = call float @llvm.amdgcn.rcp.f32(float %n)
  %r = fneg float %e
  ret float %r
}

; count: <= 2
define double @truncate(double %a) nounwind {
  %e = call double @llvm.trunc.f64(double %a)
  %r = fneg double %e
  ret double %r
}

; count: <= 2
define float @round_to_integer(float %a) nounwind {
  %e = call float @llvm.rint.f32(float %a)
  %r = fneg float %e
  ret float %r
}

; count: <= 2
define float @round_nearby(float %a) nounwind {
  %e = call float @llvm.nearbyint.f32(float %a)
  %r = fneg float %e
  ret float %r
}

; count: <= 2
define half @round_even(half %a) nounwind {
  %e = call half @llvm.roundeven.f16(half %a)
  %r = fneg half %e
  ret half %r
}

; count: <= 3
define float @sine(float %a) nounwind {
  %e = call float @llvm.sin.f32(float %a)
  %r = fneg float %e
  ret float %r
}

; count: <= 2
define float @hardware_sine(float %a) nounwind {
  %e = call float @llvm.amdgcn.sin.f32(float %a)
  %r = fneg float %e
  ret float %r
}

; count: <= 2
define float @canonical(float %a) nounwind {
  %e = call float @llvm.canonicalize.f32(float %a)
  %r = fneg float %e
  ret float %r
}

; count: <= 3
define float @reciprocal_of_integer(i32 %a) nounwind {
  %f = sitofp i32 %a to float
  %e = call float @llvm.amdgcn.rcp.f32(float %f)
  %r = fneg float %e
  ret float %r
}

; floor is not odd: -floor(x) is ceil(-x).
; count: <= 2
define float @floor_illegal(float %a) nounwind {
  %e = call float @llvm.floor.f32(float %a)
  %r = fneg float %e
  ret float %r
}

declare double @llvm.trunc.f64(double)
declare float @llvm.amdgcn.rcp.f32(float)
declare float @llvm.amdgcn.sin.f32(float)
declare float @llvm.canonicalize.f32(float)
declare float @llvm.floor.f32(float)
declare float @llvm.nearbyint.f32(float)
declare float @llvm.rint.f32(float)
declare float @llvm.sin.f32(float)
declare half @llvm.roundeven.f16(half)
