; Loads and stores that narrow or merge, and near misses that must not.
; compare-all:

; count(aarch64): 2
define i32 @little_endian(ptr %p) nounwind {
  %p0 = getelementptr i8, ptr %p, i32 0
  %b0 = load i8, ptr %p0
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %o1 = or i32 %w0, %s1
  %p2 = getelementptr i8, ptr %p, i32 2
  %b2 = load i8, ptr %p2
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 16
  %o2 = or i32 %o1, %s2
  %p3 = getelementptr i8, ptr %p, i32 3
  %b3 = load i8, ptr %p3
  %w3 = zext i8 %b3 to i32
  %s3 = shl i32 %w3, 24
  %r = or i32 %o2, %s3
  ret i32 %r
}

; expect(aarch64): rev
; count(aarch64): 3
define i32 @big_endian(ptr %p) nounwind {
  %p0 = getelementptr i8, ptr %p, i32 7
  %b0 = load i8, ptr %p0
  %w0 = zext i8 %b0 to i32
  %p1 = getelementptr i8, ptr %p, i32 6
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %o1 = or i32 %w0, %s1
  %p2 = getelementptr i8, ptr %p, i32 5
  %b2 = load i8, ptr %p2
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 16
  %o2 = or i32 %o1, %s2
  %p3 = getelementptr i8, ptr %p, i32 4
  %b3 = load i8, ptr %p3
  %w3 = zext i8 %b3 to i32
  %s3 = shl i32 %w3, 24
  %r = or i32 %o2, %s3
  ret i32 %r
}

; expect(aarch64): rev
; count(aarch64): 3
define i64 @big_endian_long(ptr %p) nounwind {
  %p0 = getelementptr i8, ptr %p, i32 7
  %b0 = load i8, ptr %p0
  %w0 = zext i8 %b0 to i64
  %p1 = getelementptr i8, ptr %p, i32 6
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i64
  %s1 = shl i64 %w1, 8
  %o1 = or i64 %w0, %s1
  %p2 = getelementptr i8, ptr %p, i32 5
  %b2 = load i8, ptr %p2
  %w2 = zext i8 %b2 to i64
  %s2 = shl i64 %w2, 16
  %o2 = or i64 %o1, %s2
  %p3 = getelementptr i8, ptr %p, i32 4
  %b3 = load i8, ptr %p3
  %w3 = zext i8 %b3 to i64
  %s3 = shl i64 %w3, 24
  %o3 = or i64 %o2, %s3
  %p4 = getelementptr i8, ptr %p, i32 3
  %b4 = load i8, ptr %p4
  %w4 = zext i8 %b4 to i64
  %s4 = shl i64 %w4, 32
  %o4 = or i64 %o3, %s4
  %p5 = getelementptr i8, ptr %p, i32 2
  %b5 = load i8, ptr %p5
  %w5 = zext i8 %b5 to i64
  %s5 = shl i64 %w5, 40
  %o5 = or i64 %o4, %s5
  %p6 = getelementptr i8, ptr %p, i32 1
  %b6 = load i8, ptr %p6
  %w6 = zext i8 %b6 to i64
  %s6 = shl i64 %w6, 48
  %o6 = or i64 %o5, %s6
  %p7 = getelementptr i8, ptr %p, i32 0
  %b7 = load i8, ptr %p7
  %w7 = zext i8 %b7 to i64
  %s7 = shl i64 %w7, 56
  %r = or i64 %o6, %s7
  ret i64 %r
}

; count(aarch64): 2 ldrb
define i16 @bytes_with_a_gap(ptr %p) nounwind {
  %p0 = getelementptr i8, ptr %p, i32 0
  %b0 = load i8, ptr %p0
  %w0 = zext i8 %b0 to i16
  %p1 = getelementptr i8, ptr %p, i32 2
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i16
  %s1 = shl i16 %w1, 8
  %r = or i16 %w0, %s1
  ret i16 %r
}

; count(aarch64): 2 ldrb
define i16 @volatile_byte(ptr %p) nounwind {
  %p0 = getelementptr i8, ptr %p, i32 0
  %b0 = load i8, ptr %p0
  %w0 = zext i8 %b0 to i16
  %p1 = getelementptr i8, ptr %p, i32 1
  %b1 = load volatile i8, ptr %p1
  %w1 = zext i8 %b1 to i16
  %s1 = shl i16 %w1, 8
  %r = or i16 %w0, %s1
  ret i16 %r
}

define i16 @bytes_across_a_store(ptr %p, i8 %v) nounwind {
  %q = getelementptr i8, ptr %p, i32 1
  %a = load i8, ptr %p
  store i8 %v, ptr %p
  %b = load i8, ptr %q
  %low = zext i8 %a to i16
  %wide = zext i8 %b to i16
  %high = shl i16 %wide, 8
  %r = or i16 %low, %high
  ret i16 %r
}

; count(aarch64): 2
define void @store_little_endian(ptr %p, i32 %v) nounwind {
  %p0 = getelementptr i8, ptr %p, i32 0
  %b0 = trunc i32 %v to i8
  store i8 %b0, ptr %p0
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %v, 8
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 2
  %s2 = lshr i32 %v, 16
  %b2 = trunc i32 %s2 to i8
  store i8 %b2, ptr %p2
  %p3 = getelementptr i8, ptr %p, i32 3
  %s3 = lshr i32 %v, 24
  %b3 = trunc i32 %s3 to i8
  store i8 %b3, ptr %p3
  ret void
}

; expect(aarch64): rev
; count(aarch64): 3
define void @store_big_endian(ptr %p, i32 %v) nounwind {
  %p0 = getelementptr i8, ptr %p, i32 0
  %s0 = lshr i32 %v, 24
  %b0 = trunc i32 %s0 to i8
  store i8 %b0, ptr %p0
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %v, 16
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 2
  %s2 = lshr i32 %v, 8
  %b2 = trunc i32 %s2 to i8
  store i8 %b2, ptr %p2
  %p3 = getelementptr i8, ptr %p, i32 3
  %b3 = trunc i32 %v to i8
  store i8 %b3, ptr %p3
  ret void
}

define void @store_scattered(ptr %p, i32 %v) nounwind {
  %p0 = getelementptr i8, ptr %p, i32 0
  %s0 = lshr i32 %v, 8
  %b0 = trunc i32 %s0 to i8
  store i8 %b0, ptr %p0
  %p1 = getelementptr i8, ptr %p, i32 1
  %s1 = lshr i32 %v, 24
  %b1 = trunc i32 %s1 to i8
  store i8 %b1, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 2
  %b2 = trunc i32 %v to i8
  store i8 %b2, ptr %p2
  %p3 = getelementptr i8, ptr %p, i32 3
  %s3 = lshr i32 %v, 16
  %b3 = trunc i32 %s3 to i8
  store i8 %b3, ptr %p3
  ret void
}

; count(aarch64): 1 str
; reject(aarch64): strh
define void @store_constants(ptr %p) nounwind {
  %q = getelementptr i8, ptr %p, i32 2
  store i16 7, ptr %q
  store i16 0, ptr %p
  ret void
}

; count(aarch64): 2 strh
define i16 @read_between_stores(ptr %p, ptr %other) nounwind {
  %q = getelementptr i8, ptr %p, i32 2
  store i16 7, ptr %q
  %r = load i16, ptr %other
  store i16 0, ptr %p
  ret i16 %r
}

; expect(aarch64): ldrsb
; count(aarch64): 2
define i32 @top_byte(ptr %p) nounwind {
  %whole = load i32, ptr %p
  %r = ashr i32 %whole, 24
  ret i32 %r
}

; reject(aarch64): ldrsb
define i32 @volatile_top_byte(ptr %p) nounwind {
  %whole = load volatile i32, ptr %p
  %r = ashr i32 %whole, 24
  ret i32 %r
}

; expect(aarch64): strb
; count(aarch64): 2
define void @replace_byte(ptr %p, i8 %v) nounwind {
  %old = load i32, ptr %p
  %kept = and i32 %old, -65281
  %wide = zext i8 %v to i32
  %moved = shl i32 %wide, 8
  %new = or i32 %kept, %moved
  store i32 %new, ptr %p
  ret void
}

; reject(aarch64): strb
define void @replace_byte_and_spill_over(ptr %p, i16 %v) nounwind {
  %old = load i32, ptr %p
  %kept = and i32 %old, -65281
  %wide = zext i16 %v to i32
  %moved = shl i32 %wide, 8
  %new = or i32 %kept, %moved
  store i32 %new, ptr %p
  ret void
}

; count(aarch64): 1
define void @store_unchanged(ptr %p) nounwind {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}

; count(aarch64): 2 str
define void @store_stale(ptr %p, ptr %q) nounwind {
  %v = load i32, ptr %p
  store i32 1, ptr %q
  store i32 %v, ptr %p
  ret void
}

define i64 @odd_sizes(ptr %p, ptr %q) nounwind {
  %a = load i24, ptr %p
  %b = load i56, ptr %q
  %wide = sext i24 %a to i56
  %sum = add i56 %wide, %b
  %part = trunc i56 %sum to i40
  store i40 %part, ptr %p
  %r = zext i56 %sum to i64
  ret i64 %r
}

; expect: ldrb .*#7
; count: 3
define i32 @index_in_the_top_byte(ptr %p, ptr %table) nounwind {
  %at = getelementptr inbounds i8, ptr %p, i32 4
  %word = load i32, ptr %at
  %top = lshr i32 %word, 24
  %index = zext nneg i32 %top to i64
  %entry = getelementptr inbounds i8, ptr %table, i64 %index
  %r = load i8, ptr %entry
  %wide = zext i8 %r to i32
  ret i32 %wide
}
