; expect: dmb ish
; expect: isb
; expect: yield
; expect: prfm plil2strm, \[x0, #8\]
; expect: mrs x0, CNTVCT_EL0
define i64 @barriers(ptr %p) {
  call void @llvm.aarch64.dmb(i32 11)
  call void @llvm.aarch64.isb(i32 15)
  call void @llvm.aarch64.hint(i32 1)
  %next = getelementptr i8, ptr %p, i64 8
  call void @llvm.aarch64.prefetch(ptr %next, i32 0, i32 1, i32 1, i32 0)
  %now = call i64 @llvm.readcyclecounter()
  ret i64 %now
}

; compare: %mode in 0..3
define i32 @rounding_mode(i32 %mode) {
  call void @llvm.set.rounding(i32 %mode)
  %seen = call i32 @llvm.get.rounding()
  call void @llvm.set.rounding(i32 1)
  ret i32 %seen
}

; count: 2
; compare:
define i32 @sign_bits(i64 %x) {
  %count = call i32 @llvm.aarch64.cls64(i64 %x)
  ret i32 %count
}

; expect: bl sincos
; compare:
define double @sine_and_cosine(double %angle) {
  %both = call { double, double } @llvm.sincos(double %angle)
  %sine = extractvalue { double, double } %both, 0
  %cosine = extractvalue { double, double } %both, 1
  %difference = fsub double %sine, %cosine
  ret double %difference
}
