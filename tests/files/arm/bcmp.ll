; Short comparisons of memory.
; flags: -mcpu=cortex-a9

declare i32 @bcmp(ptr, ptr, i32)

; reject: bl?
; run: same_seven_bytes(0, 256) == true
; run: same_seven_bytes(0, 257) == false
; compare:
define i1 @same_seven_bytes(ptr %p, ptr %q) {
  %different = call i32 @bcmp(ptr %p, ptr %q, i32 7)
  %same = icmp eq i32 %different, 0
  ret i1 %same
}

; run: last_byte_counts(0, 256) == false
define i1 @last_byte_counts(ptr %p, ptr %q) {
  %last = getelementptr i8, ptr %p, i32 6
  store i8 0, ptr %last
  %different = call i32 @bcmp(ptr %p, ptr %q, i32 7)
  %same = icmp eq i32 %different, 0
  ret i1 %same
}

; expect: bl? bcmp
define i32 @not_the_library(ptr %p, ptr %q) {
  %different = call i32 @bcmp(ptr %p, ptr %q, i32 4) nobuiltin
  ret i32 %different
}
