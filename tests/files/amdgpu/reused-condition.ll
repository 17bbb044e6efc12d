; flags: -O1

; The branch's masking may be dropped, so the later block must set SCC for itself. The verifier notices if it does not.
; expect: s_and_b64
define double @reused_condition(ptr addrspace(1) inreg %q, double inreg %a1) {
entry:
  %v4 = fcmp ule double %a1, 2.560000e+02
  br i1 %v4, label %v1, label %v2

v1:
  br label %v3

v2:
  %v14 = zext i1 %v4 to i32
  %v16 = sub i32 %v14, 8
  %v17 = getelementptr i32, ptr addrspace(1) %q, i32 %v16
  %v18 = getelementptr inbounds i8, ptr addrspace(1) %v17, i32 2
  store double 0.000000e+00, ptr addrspace(1) %v18, align 1
  br label %v3

v3:
  ret double 0.000000e+00
}
