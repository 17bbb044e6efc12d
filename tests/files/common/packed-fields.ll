; Fields packed into a word need no masks, in whatever order they are joined.
; compare-all:

; count: 4
define i32 @bytes_upward(i8 %f0, i8 %f1, i8 %f2, i8 %f3) {
  %m0 = zext i8 %f0 to i32
  %s1 = zext i8 %f1 to i32
  %m1 = shl nuw i32 %s1, 8
  %s2 = zext i8 %f2 to i32
  %m2 = shl nuw i32 %s2, 16
  %s3 = zext i8 %f3 to i32
  %m3 = shl nuw i32 %s3, 24
  %o1 = or disjoint i32 %m0, %m1
  %o2 = or disjoint i32 %o1, %m2
  %o3 = or disjoint i32 %o2, %m3
  ret i32 %o3
}

; count: 3
define i32 @pieces_downward(i16 %f0, i8 %f1, i8 %f2) {
  %m0 = zext i16 %f0 to i32
  %s1 = zext i8 %f1 to i32
  %m1 = shl nuw i32 %s1, 16
  %s2 = zext i8 %f2 to i32
  %m2 = shl nuw i32 %s2, 24
  %o1 = or disjoint i32 %m2, %m1
  %o0 = or disjoint i32 %o1, %m0
  ret i32 %o0
}

; count(aarch64): 4
define i64 @header(i16 %f0, i8 %f1, i8 %f2, i32 %f3) {
  %m0 = zext i16 %f0 to i64
  %s1 = zext i8 %f1 to i64
  %m1 = shl nuw i64 %s1, 16
  %s2 = zext i8 %f2 to i64
  %m2 = shl nuw i64 %s2, 24
  %s3 = zext i32 %f3 to i64
  %m3 = shl nuw i64 %s3, 32
  %o2 = or disjoint i64 %m3, %m2
  %o1 = or disjoint i64 %o2, %m1
  %o0 = or disjoint i64 %o1, %m0
  ret i64 %o0
}

; count(aarch64): 3
define i16 @pixel(i16 %f0, i16 %f1, i16 %f2) {
  %s0 = shl i16 %f0, 0
  %m0 = and i16 %s0, 31
  %s1 = shl i16 %f1, 5
  %m1 = and i16 %s1, 2016
  %s2 = shl i16 %f2, 11
  %m2 = and i16 %s2, 63488
  %o1 = or disjoint i16 %m2, %m1
  %o0 = or disjoint i16 %o1, %m0
  ret i16 %o0
}

; count(aarch64): 4
define i32 @odd_fields(i32 %f0, i32 %f1, i32 %f2, i32 %f3) {
  %s0 = shl i32 %f0, 0
  %m0 = and i32 %s0, 7
  %s1 = shl i32 %f1, 3
  %m1 = and i32 %s1, 65528
  %s2 = shl i32 %f2, 16
  %m2 = and i32 %s2, 33488896
  %s3 = shl i32 %f3, 25
  %m3 = and i32 %s3, 4261412864
  %o2 = or disjoint i32 %m3, %m2
  %o1 = or disjoint i32 %o2, %m1
  %o0 = or disjoint i32 %o1, %m0
  ret i32 %o0
}

; count(aarch64): 4
define i32 @short_of_the_top(i32 %f0, i32 %f1, i32 %f2) {
  %s0 = shl i32 %f0, 0
  %m0 = and i32 %s0, 31
  %s1 = shl i32 %f1, 5
  %m1 = and i32 %s1, 2016
  %s2 = shl i32 %f2, 11
  %m2 = and i32 %s2, 63488
  %o1 = or disjoint i32 %m0, %m1
  %o2 = or disjoint i32 %o1, %m2
  ret i32 %o2
}

; The fields overlap, so neither replaces the other.
; reject: bfi
define i32 @overlapping(i16 %a, i8 %b) {
  %x = zext i16 %a to i32
  %y = zext i8 %b to i32
  %s = shl i32 %y, 12
  %r = or i32 %x, %s
  ret i32 %r
}
