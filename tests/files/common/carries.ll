; Carry chains, however they are written, and near misses that are not chains.
; compare-all:

; Fold carry.diamond.
; expect(aarch64): adcs
define i1 @diamond(i32 %a, i32 %b, i32 %k, ptr %p) nounwind {
  %in = and i32 %k, 1
  %s.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.both, 0
  %first = extractvalue { i32, i1 } %s.both, 1
  %t.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %in)
  %t = extractvalue { i32, i1 } %t.both, 0
  %second = extractvalue { i32, i1 } %t.both, 1
  store i32 %t, ptr %p
  %r = or i1 %first, %second
  ret i1 %r
}

; expect(aarch64): adcs
define i1 @diamond_carry_in_first(i32 %a, i32 %b, i32 %k, ptr %p) nounwind {
  %in = and i32 %k, 1
  %s.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %in)
  %s = extractvalue { i32, i1 } %s.both, 0
  %first = extractvalue { i32, i1 } %s.both, 1
  %t.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %b)
  %t = extractvalue { i32, i1 } %t.both, 0
  %second = extractvalue { i32, i1 } %t.both, 1
  store i32 %t, ptr %p
  %r = xor i1 %first, %second
  ret i1 %r
}

; reject(aarch64): cset
define i1 @diamond_never_both(i32 %a, i32 %b, i32 %k, ptr %p) nounwind {
  %in = and i32 %k, 1
  %s.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.both, 0
  %first = extractvalue { i32, i1 } %s.both, 1
  %t.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %in)
  %t = extractvalue { i32, i1 } %t.both, 0
  %second = extractvalue { i32, i1 } %t.both, 1
  store i32 %t, ptr %p
  %r = and i1 %first, %second
  ret i1 %r
}

; reject(aarch64): adcs?
; run: both_can_carry(-1, -1, -1, 0) == false
define i1 @both_can_carry(i32 %a, i32 %b, i32 %k, ptr %p) nounwind {
  %s.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.both, 0
  %first = extractvalue { i32, i1 } %s.both, 1
  %t.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %k)
  %t = extractvalue { i32, i1 } %t.both, 0
  %second = extractvalue { i32, i1 } %t.both, 1
  store i32 %t, ptr %p
  %r = xor i1 %first, %second
  ret i1 %r
}

; Fold carry.diamond-sub.
; expect(aarch64): sbcs
define i1 @borrow_diamond(i32 %a, i32 %b, i32 %k, ptr %p) nounwind {
  %in = and i32 %k, 1
  %s.both = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.both, 0
  %first = extractvalue { i32, i1 } %s.both, 1
  %t.both = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %s, i32 %in)
  %t = extractvalue { i32, i1 } %t.both, 0
  %second = extractvalue { i32, i1 } %t.both, 1
  store i32 %t, ptr %p
  %r = or i1 %first, %second
  ret i1 %r
}

; reject(aarch64): sbcs?
define i1 @both_can_borrow(i32 %a, i32 %b, i32 %k, ptr %p) nounwind {
  %s.both = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.both, 0
  %first = extractvalue { i32, i1 } %s.both, 1
  %t.both = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %s, i32 %k)
  %t = extractvalue { i32, i1 } %t.both, 0
  %second = extractvalue { i32, i1 } %t.both, 1
  store i32 %t, ptr %p
  %r = xor i1 %first, %second
  ret i1 %r
}

; Fold carry.add-absorb.
; expect(aarch64): adc
; count(aarch64): 4
define i32 @absorbed(i32 %a, i32 %b, i32 %x, i32 %y, ptr %p) nounwind {
  %low = add i32 %a, %b
  store i32 %low, ptr %p
  %carry = icmp ult i32 %low, %a
  %in = zext i1 %carry to i32
  %high = add i32 %x, %y
  %r = add i32 %high, %in
  ret i32 %r
}

; run: carry_of_the_increment_alone(-1, 1, false, 0) == false
define i1 @carry_of_the_increment_alone(i32 %a, i32 %b, i1 %c, ptr %p) nounwind {
  %t = add i32 %a, %b
  %in = zext i1 %c to i32
  %s.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %t, i32 %in)
  %s = extractvalue { i32, i1 } %s.both, 0
  %r = extractvalue { i32, i1 } %s.both, 1
  store i32 %s, ptr %p
  ret i1 %r
}

; Fold carry.add-linearize.
; count(aarch64): 1 adcs
define i32 @linearized(i32 %a, i32 %b, i32 %u, i32 %x, ptr %p) nounwind {
  %c = icmp ult i32 %u, %x
  %in = zext i1 %c to i32
  %s.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %s = extractvalue { i32, i1 } %s.both, 0
  %first = extractvalue { i32, i1 } %s.both, 1
  %t.both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %s, i32 %in)
  %t = extractvalue { i32, i1 } %t.both, 0
  %second = extractvalue { i32, i1 } %t.both, 1
  store i32 %t, ptr %p
  %one = zext i1 %first to i32
  %two = zext i1 %second to i32
  %part = add i32 %x, %one
  %r = add i32 %part, %two
  ret i32 %r
}

; expect(aarch64): adcs
; reject(aarch64): ccmp
define i1 @carry_by_ties(i32 %a, i32 %b, i32 %u, i32 %v, ptr %p) nounwind {
  %low = add i32 %u, %v
  %c = icmp ult i32 %low, %u
  %in = zext i1 %c to i32
  %t = add i32 %a, %b
  %s = add i32 %t, %in
  store i32 %s, ptr %p
  %below = icmp ult i32 %s, %a
  %tie = icmp eq i32 %s, %a
  %wrapped = and i1 %tie, %c
  %r = or i1 %below, %wrapped
  ret i1 %r
}

; count(aarch64): 2 adcs
; count(aarch64): 5
define i32 @carries_kept_in_words(i32 %a0, i32 %b0, i32 %a1, i32 %b1, i32 %a2, i32 %b2) nounwind {
  %s0 = add i32 %a0, %b0
  %some = icmp ne i32 %b0, 0
  %below0 = icmp ult i32 %s0, %a0
  %out0 = select i1 %some, i1 %below0, i1 false
  %c0 = zext i1 %out0 to i32
  %t1 = add i32 %c0, %b1
  %s1 = add i32 %t1, %a1
  %tie1 = icmp eq i32 %t1, 0
  %below1 = icmp ult i32 %s1, %a1
  %bit1 = zext i1 %below1 to i32
  %c1 = select i1 %tie1, i32 %c0, i32 %bit1
  %t2 = add i32 %c1, %a2
  %s2 = add i32 %t2, %b2
  %tie2 = icmp eq i32 %s2, %a2
  %below2 = icmp ult i32 %s2, %a2
  %bit2 = zext i1 %below2 to i32
  %r = select i1 %tie2, i32 %c1, i32 %bit2
  ret i32 %r
}

; expect(aarch64): sbcs
; count(aarch64): 4
define i32 @borrows_kept_in_words(i32 %a0, i32 %b0, i32 %a1, i32 %b1) nounwind {
  %some = icmp ne i32 %b0, 0
  %below0 = icmp ult i32 %a0, %b0
  %out0 = select i1 %some, i1 %below0, i1 false
  %c0 = zext i1 %out0 to i32
  %t1 = add i32 %c0, %b1
  %tie1 = icmp eq i32 %t1, 0
  %below1 = icmp ult i32 %a1, %t1
  %bit1 = zext i1 %below1 to i32
  %r = select i1 %tie1, i32 %c0, i32 %bit1
  ret i32 %r
}

; expect(aarch64): sbcs
; count(aarch64): 4
define i1 @two_word_key(i32 %a0, i32 %a1, i32 %b0, i32 %b1) nounwind {
  %low = icmp ult i32 %a0, %b0
  %high = icmp ult i32 %a1, %b1
  %tie = icmp eq i32 %a1, %b1
  %later = and i1 %tie, %low
  %r = or i1 %high, %later
  ret i1 %r
}

; Fold carry.add-zero-in.
; reject(aarch64): adcs?
; count(aarch64): 4
define void @no_carry_in(ptr %p, i64 %x) nounwind {
  %a = load i128, ptr %p
  %wide = zext i64 %x to i128
  %b = shl i128 %wide, 64
  %sum = add i128 %a, %b
  store i128 %sum, ptr %p
  ret void
}

; Fold carry.add-not-to-sub.
; expect(aarch64): ngc
; reject(aarch64): mvn
define void @complement_plus_one(ptr %p) nounwind {
  %a = load i128, ptr %p
  %not = xor i128 %a, -1
  %sum = add i128 %not, 1
  store i128 %sum, ptr %p
  ret void
}

; expect(aarch64): sbcs
; count(aarch64): 1 cset
define i1 @signed_order(ptr %p, ptr %q) nounwind {
  %a = load i128, ptr %p
  %b = load i128, ptr %q
  %r = icmp slt i128 %a, %b
  ret i1 %r
}
