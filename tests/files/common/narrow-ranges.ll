; A loaded byte is tested against a range without a second extension.
; compare-all:

; reject: uxtb|and
define i1 @digit(ptr %p) {
  %x = load i8, ptr %p
  %d = add i8 %x, -48
  %r = icmp ult i8 %d, 10
  ret i1 %r
}

; reject: uxtb|and
define i1 @no_digit(ptr %p) {
  %x = load i8, ptr %p
  %d = add i8 %x, -48
  %r = icmp ugt i8 %d, 9
  ret i1 %r
}

; reject: uxtb|and
define i1 @no_letter(ptr %p) {
  %x = load i8, ptr %p
  %d = add i8 %x, -91
  %r = icmp ult i8 %d, -26
  ret i1 %r
}

; This range wraps around.
define i1 @near_zero(ptr %p) {
  %x = load i8, ptr %p
  %d = add i8 %x, 100
  %r = icmp ugt i8 %d, 150
  ret i1 %r
}

; reject(aarch64): add|sub
; compare:
define i1 @is_infinite_or_nan(double %x) {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 519)
  ret i1 %r
}
