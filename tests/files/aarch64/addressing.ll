; Every addressing mode, and the offsets just past each one's range.
; flags: -mcpu=neoverse-n1
; compare-all:

; expect: ldr x0, \[x0, #4088\]
; count: 2
define i64 @scaled(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4088
  %v = load i64, ptr %q
  ret i64 %v
}

; expect: ldur x0, \[x0, #-256\]
define i64 @unscaled(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 -256
  %v = load i64, ptr %q
  ret i64 %v
}

; reject: ldur .*#-257
define i64 @past_unscaled(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 -257
  %v = load i64, ptr %q, align 1
  ret i64 %v
}

; count: 3
define i8 @split_offset(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 5001
  %v = load i8, ptr %q
  ret i8 %v
}

; expect: ldrsh x0, \[x0, x1, lsl #1\]
; compare: %i in -100..100
define i64 @scaled_register(ptr %p, i64 %i) {
  %q = getelementptr i16, ptr %p, i64 %i
  %v = load i16, ptr %q
  %r = sext i16 %v to i64
  ret i64 %r
}

; expect: str s0, \[x0, w1, sxtw #2\]
; compare: %i in -100..100
define void @extended_register(ptr %p, i32 %i, float %v) {
  %q = getelementptr float, ptr %p, i32 %i
  store float %v, ptr %q
  ret void
}

; reject: ldr .*lsl #3
; compare: %i in -100..100
define i32 @scale_is_not_the_size(ptr %p, i64 %i) {
  %q = getelementptr i64, ptr %p, i64 %i
  %v = load i32, ptr %q
  ret i32 %v
}

; expect: str w1, \[x0, #12\]!
; count: 2
; compare: no
define ptr @pre_indexed(ptr %p, i32 %v) {
  %q = getelementptr i8, ptr %p, i64 12
  store i32 %v, ptr %q
  ret ptr %q
}

; expect: ldrb w\d+, \[x\d+\], #1
; count: 1 strb
; compare: %n in 1..40
define void @post_indexed(ptr %to, ptr %from, i32 %n) {
entry:
  br label %loop
loop:
  %t = phi ptr [ %to, %entry ], [ %t1, %loop ]
  %f = phi ptr [ %from, %entry ], [ %f1, %loop ]
  %i = phi i32 [ %n, %entry ], [ %i1, %loop ]
  %v = load i8, ptr %f
  store i8 %v, ptr %t
  %t1 = getelementptr i8, ptr %t, i64 1
  %f1 = getelementptr i8, ptr %f, i64 1
  %i1 = add i32 %i, -1
  %done = icmp eq i32 %i1, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The second address is wanted only as an address, so nothing is written back.
; expect: ldp
; count: 3
define i64 @neighbours(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %a = load i64, ptr %p
  %b = load i64, ptr %q
  %r = xor i64 %a, %b
  ret i64 %r
}

; expect: ldp x\d+, x\d+, \[x\d+\], #32
; compare: no
define i64 @pairs_advance_the_pointer(ptr %start, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %s4, %loop ]
  %p1 = getelementptr i8, ptr %p, i64 8
  %p2 = getelementptr i8, ptr %p, i64 16
  %p3 = getelementptr i8, ptr %p, i64 24
  %a = load i64, ptr %p
  %b = load i64, ptr %p1
  %c = load i64, ptr %p2
  %d = load i64, ptr %p3
  %s1 = add i64 %sum, %a
  %s2 = xor i64 %s1, %b
  %s3 = sub i64 %s2, %c
  %s4 = xor i64 %s3, %d
  %next = getelementptr i8, ptr %p, i64 32
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %s4
}

; The byte crosses the branch zero-extended.
; reject: uxtb|and
define i32 @byte_compared_later(ptr %p, i32 %x) {
entry:
  %v = load i8, ptr %p
  %skip = icmp eq i32 %x, 0
  store volatile i8 0, ptr %p
  br i1 %skip, label %none, label %test
test:
  %big = icmp ugt i8 %v, 9
  %r = select i1 %big, i32 %x, i32 7
  store volatile i32 %r, ptr %p
  ret i32 %r
none:
  ret i32 0
}

; Offsets far below the pointer share one base.
; count: 1 sub
; count: 5
; compare:
define i32 @far_below(ptr %p) {
  %first = getelementptr i8, ptr %p, i64 -8000
  %second = getelementptr i8, ptr %p, i64 -5000
  %a = load i32, ptr %first
  %b = load i32, ptr %second
  %r = add i32 %a, %b
  ret i32 %r
}
