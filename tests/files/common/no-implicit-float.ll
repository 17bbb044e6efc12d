; compare-all:

; reject: .*\b[qvd]\d+\b.*
; compare: no
define void @copy(ptr noalias %to, ptr noalias %from) noimplicitfloat {
  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 8 %from, i32 32, i1 false)
  ret void
}

; reject: .*\b[qvds]\d+\b.*
define i32 @count_bits(i32 %x) noimplicitfloat {
  %n = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %n
}

; fallback: fadd
define float @explicit(float %a, float %b) noimplicitfloat {
  %sum = fadd float %a, %b
  ret float %sum
}
