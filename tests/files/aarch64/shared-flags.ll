; Comparisons that share their flags with arithmetic, or with each other.
; flags: -mcpu=neoverse-n1
; compare-all:

; reject: cmp
; expect: subs
define i32 @wraps_above_99(i32 %a, i32 %b) {
  %n = add i32 %a, %b
  %k = icmp sgt i32 %n, 99
  %u = add i32 %n, -100
  %r = select i1 %k, i32 %u, i32 %n
  ret i32 %r
}

; expect: adc
; count: 3
define i64 @shifts_in_a_bound(i64 %a, i64 %b) {
  %k = icmp ugt i64 %b, 99
  %x = zext i1 %k to i64
  %s = shl i64 %a, 1
  %r = or disjoint i64 %x, %s
  ret i64 %r
}

; count: 4
define i32 @less_a_condition(i32 %a, i32 %b, i32 %c, i32 %d) {
  %k = icmp uge i32 %c, %d
  %x = zext i1 %k to i32
  %e = sub i32 %a, %b
  %r = sub i32 %e, %x
  ret i32 %r
}

; count: 5
define i32 @key_at_most(i32 %a0, i32 %a1, i32 %a2, i32 %b0, i32 %b1, i32 %b2) {
  %l0 = icmp ule i32 %a0, %b0
  %l1 = icmp ult i32 %a1, %b1
  %e1 = icmp eq i32 %a1, %b1
  %k1 = and i1 %e1, %l0
  %w1 = or i1 %l1, %k1
  %l2 = icmp ult i32 %a2, %b2
  %e2 = icmp eq i32 %a2, %b2
  %k2 = and i1 %e2, %w1
  %w2 = or i1 %l2, %k2
  %r = zext i1 %w2 to i32
  ret i32 %r
}

; count: 5
define i32 @signed_key_at_least(i64 %a0, i64 %a1, i64 %a2, i64 %b0, i64 %b1, i64 %b2) {
  %l0 = icmp uge i64 %a0, %b0
  %l1 = icmp ugt i64 %a1, %b1
  %e1 = icmp eq i64 %a1, %b1
  %w1 = select i1 %e1, i1 %l0, i1 %l1
  %l2 = icmp sgt i64 %a2, %b2
  %e2 = icmp eq i64 %a2, %b2
  %w2 = select i1 %e2, i1 %w1, i1 %l2
  %r = zext i1 %w2 to i32
  ret i32 %r
}

; count: 2
define i32 @low_word_of_shift(i32 %v, i32 %n) {
  %x = zext i32 %v to i64
  %a = and i32 %n, 63
  %b = zext nneg i32 %a to i64
  %s = shl i64 %x, %b
  %r = trunc i64 %s to i32
  ret i32 %r
}

; The bound is the greatest number, so it cannot move up by one.
define i32 @above_the_greatest(i32 %x) {
  %c = icmp sgt i32 %x, 2147483647
  %d = add i32 %x, -2147483648
  %r = select i1 %c, i32 %d, i32 7
  ret i32 %r
}

; Each pair is compared once, although other comparisons come between its selects.
; count: 3 fcmp
define float @extent(float %a, float %b, float %c) {
  %less = fcmp olt float %a, %b
  %low = select i1 %less, float %a, float %b
  %below = fcmp olt float %low, %c
  %least = select i1 %below, float %low, float %c
  %high = select i1 %less, float %b, float %a
  %above = fcmp olt float %high, %c
  %most = select i1 %above, float %c, float %high
  %r = fsub float %most, %least
  ret float %r
}

; count: 1 cmp
define i32 @three_ways(i32 %a, i32 %b, ptr %p) {
  %less = icmp slt i32 %a, %b
  br i1 %less, label %done, label %rest
rest:
  %more = icmp sgt i32 %a, %b
  store volatile i32 %a, ptr %p
  br i1 %more, label %done, label %same
same:
  store volatile i32 1, ptr %p
  ret i32 0
done:
  ret i32 %a
}

; The count's own subtraction starts the chain.
; reject: cmp
define i32 @counts_down(i32 %n, i32 %a, i32 %b) {
  %left = add i32 %n, -1
  %far = icmp uge i32 %a, %b
  %none = icmp eq i32 %left, 0
  %stop = select i1 %far, i1 true, i1 %none
  %r = select i1 %stop, i32 %a, i32 %left
  ret i32 %r
}

; reject: cmp
; compare: %a in -9..9, %b in -9..9
define i32 @positive_difference(i32 %a, i32 %b) {
  %d = sub nsw i32 %a, %b
  %c = icmp sgt i32 %d, 0
  %r = select i1 %c, i32 %d, i32 %b
  ret i32 %r
}

; Without nsw, the flags would describe the exact difference, and not the wrapped one.
; expect: cmp
define i32 @positive_wrapped_difference(i32 %a, i32 %b) {
  %d = sub i32 %a, %b
  %c = icmp sgt i32 %d, 0
  %r = select i1 %c, i32 %d, i32 %b
  ret i32 %r
}

; count: 1 cmp|subs?
define i32 @subtracts_after_comparing(i32 %a, i32 %b, ptr %p) {
  %less = icmp slt i32 %b, %a
  br i1 %less, label %rest, label %done
rest:
  %d = sub i32 %a, %b
  store volatile i32 %d, ptr %p
  br label %done
done:
  ret i32 %a
}

; count: 4
define i64 @value_or_default(i64 %a, i64 %default, i32 %i, i32 %n) {
  %inside = icmp ult i32 %i, %n
  %found = select i1 %inside, i64 %a, i64 0
  %missing = icmp eq i64 %found, 0
  %r = select i1 %missing, i64 %default, i64 %found
  ret i64 %r
}

; The other comparison's zero is no reason to keep a register for this one.
; reject: cmp w\d+, w\d+
define i32 @zero_after_call(i32 %a) {
  %r = call i32 @second(i32 0, i32 %a)
  %c = icmp eq i32 %r, 0
  %x = zext i1 %c to i32
  ret i32 %x
}

; reject: mov w0
define i32 @undefined_argument(i32 %a, i32 %b) {
  %r = call i32 @second(i32 poison, i32 %b)
  %s = shl i32 %r, 1
  ret i32 %s
}

define internal i32 @second(i32 %unused, i32 %b) noinline {
  ret i32 %b
}
