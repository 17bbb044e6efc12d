; The hardware reciprocal of a constant is computed at compile time. Condition: the operand is a constant.

; count: <= 2
define float @exact() nounwind {
  %r = call float @llvm.amdgcn.rcp.f32(float 8.0)
  ret float %r
}

; count: <= 2
define float @inexact() nounwind {
  %r = call float @llvm.amdgcn.rcp.f32(float -7.0)
  ret float %r
}

; count: <= 3
define double @inline_result() nounwind {
  %r = call double @llvm.amdgcn.rcp.f64(double 0.25)
  ret double %r
}

declare double @llvm.amdgcn.rcp.f64(double)
declare float @llvm.amdgcn.rcp.f32(float)
