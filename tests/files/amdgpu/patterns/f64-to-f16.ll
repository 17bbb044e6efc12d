; A double narrowed to half is rounded to nearest even with integer operations on its bits. Condition: always valid; two converts through f32 need afn.

; count: <= 9
define half @divergent(double %x) nounwind {
  %r = fptrunc double %x to half
  ret half %r
}

; count: <= 10
define void @uniform_stored(double inreg %x, ptr addrspace(1) %p) nounwind {
  %h = fptrunc double %x to half
  store half %h, ptr addrspace(1) %p, align 2
  ret void
}

; count: <= 3
define half @approximate(double %x) nounwind {
  %r = fptrunc afn double %x to half
  ret half %r
}
