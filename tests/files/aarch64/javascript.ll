; flags: -mattr=+jsconv

; expect: fjcvtzs w0, d0
define i32 @wrapping(double %x) {
  %word = call i32 @llvm.aarch64.fjcvtzs(double %x)
  ret i32 %word
}
