; pass: mark-neighbours
; compare-all:
; A marked access has bit 60 of its descriptor set.

; count: 2 const:i64 0x1[0-9a-f]{15}
define i32 @adjacent(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %sum = add i32 %a, %b
  ret i32 %sum
}

; reject: const:i64 0x1[0-9a-f]{15}
define i32 @apart(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %sum = add i32 %a, %b
  ret i32 %sum
}
