; flags: -mattr=+strict-align
; compare-all:

; count: 4 ldrb
define i32 @packed_word(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

; count: 4 strh
define void @packed_double(ptr %p, double %x) {
  store double %x, ptr %p, align 2
  ret void
}

; count: 2 ldrb
define i16 @bytes_stay_apart(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 1
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %low = zext i8 %a to i16
  %wide = zext i8 %b to i16
  %high = shl i16 %wide, 8
  %v = or i16 %low, %high
  ret i16 %v
}

; count: 2 strb
define void @stores_stay_apart(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 1
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

; reject: ldr q.*|vld1.*
define <4 x i32> @vector_of_words(ptr %p) {
  %v = load <4 x i32>, ptr %p, align 4
  ret <4 x i32> %v
}

; count: 2
define i32 @aligned_word(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
