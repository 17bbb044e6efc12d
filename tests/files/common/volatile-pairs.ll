; compare-all:

; count(arm): 1 ldrd
; reject(arm): ldr
define i64 @read_doubleword(ptr %p) {
  %v = load volatile i64, ptr %p, align 8
  ret i64 %v
}

; count(arm): 1 strd
define void @write_doubleword(ptr %p, i64 %v) {
  store volatile i64 %v, ptr %p, align 8
  ret void
}

; count(arm): 1 strd
define void @write_constant(ptr %p) {
  store volatile i64 4294967298, ptr %p, align 8
  ret void
}

; count(aarch64): 1 ldp
; count(aarch64): 1 stp
define void @count_quadword(ptr %p) {
  %v = load volatile i128, ptr %p, align 16
  %next = add i128 %v, 1
  store volatile i128 %next, ptr %p, align 16
  ret void
}

; count(aarch64): 1 ldp
define i32 @low_word_of_quadword(ptr %p) {
  %v = load volatile i128, ptr %p, align 16
  %low = trunc i128 %v to i32
  ret i32 %low
}
