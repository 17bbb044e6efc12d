target triple = "aarch64-linux-gnu"

; table[i] / 10, plus 8 times the bias
define i32 @scaled(ptr %table, i64 %i, i32 %bias) {
entry:
  %slot = getelementptr i32, ptr %table, i64 %i
  %item = load i32, ptr %slot
  %tenth = udiv i32 %item, 10
  %offset = mul i32 %bias, 8
  %sum = add i32 %tenth, %offset
  ret i32 %sum
}
