; Addressing modes.
; flags: -mcpu=cortex-a9
; compare-all:

; expect: ldr .*lsl #2
; count: 2
; compare: %i in -100..100
define i32 @scaled_index(ptr %p, i32 %i) {
  %q = getelementptr i32, ptr %p, i32 %i
  %r = load i32, ptr %q
  ret i32 %r
}

; expect: ldrsh .*-r1
; count: 2
; compare: %i in -100..100
define i32 @subtracted_index(ptr %p, i32 %i) {
  %n = sub i32 0, %i
  %q = getelementptr i8, ptr %p, i32 %n
  %h = load i16, ptr %q, align 1
  %r = sext i16 %h to i32
  ret i32 %r
}

; count: 3
define i16 @far_halfword(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 -2402
  %r = load i16, ptr %q
  ret i16 %r
}

; expect: strb .*\], #1
; count: 2
; compare: no
define ptr @push_byte(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  %r = getelementptr i8, ptr %p, i32 1
  ret ptr %r
}

; expect: strh .*#-2\]!
; count: 2
; compare: no
define ptr @push_downward(ptr %p, i16 %x) {
  %r = getelementptr i8, ptr %p, i32 -2
  store i16 %x, ptr %r
  ret ptr %r
}

; count: <= 3
define i64 @doubleword(ptr %p) {
  %r = load i64, ptr %p, align 8
  ret i64 %r
}

; reject: vldr
define double @unaligned_double(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 3
  %r = load double, ptr %q, align 1
  ret double %r
}

; Loads may pass the stores to other elements, but not those that overlap them.
define void @overlapping_in_a_loop(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i32 %i
  %a = load i32, ptr %at
  %m = mul i32 %a, %a
  store i32 %m, ptr %at
  %at3 = getelementptr i8, ptr %at, i32 3
  %b = load i16, ptr %at3, align 1
  %n = mul i16 %b, %b
  store i16 %n, ptr %q
  %at4 = getelementptr i8, ptr %at, i32 4
  %c = load i32, ptr %at4
  %o = mul i32 %c, %m
  store i32 %o, ptr %at4
  %next = add i32 %i, 8
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The next iteration waits for the sum, and a multiply-add would take longer.
; reject: mla|mul
define i32 @checksum(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %h = phi i32 [ 1, %entry ], [ %r, %loop ]
  %at = getelementptr i8, ptr %p, i32 %i
  %b = load i8, ptr %at
  %z = zext i8 %b to i32
  %m = mul i32 %h, 33
  %r = add i32 %m, %z
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}
