; Code that tempts an e-graph into merging values that differ.
; compare-all:

; Only the carry of the second add is wanted. Merging both adds into one add-with-carry keeps the sum but changes that
; carry.
define i32 @carry_of_increment_after_wrap(i32 %a, i32 %b, i32 %c, ptr %sum) nounwind {
  %t = add i32 %a, %b
  %in = icmp ult i32 %c, %a
  %inx = zext i1 %in to i32
  %s = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %t, i32 %inx)
  %v = extractvalue { i32, i1 } %s, 0
  %o = extractvalue { i32, i1 } %s, 1
  store i32 %v, ptr %sum, align 4
  %r = zext i1 %o to i32
  ret i32 %r
}

; The same address is loaded before and after a narrower store that sometimes overlaps it. The two loads are different
; values.
define i64 @change_across_overlapping_store(ptr %p, i64 %i, i16 %fresh) nounwind {
  %before = load i64, ptr %p, align 8
  %slot = and i64 %i, 7
  %q = getelementptr inbounds i16, ptr %p, i64 %slot
  store i16 %fresh, ptr %q, align 2
  %after = load i64, ptr %p, align 8
  %r = sub i64 %after, %before
  ret i64 %r
}

; The same add appears with nsw, used only when it did not overflow, and without. The plain one must still wrap.
define i64 @checked_and_wrapping_sum(i32 %a, i32 %b, ptr %checked) nounwind {
  %s = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %over = extractvalue { i32, i1 } %s, 1
  %exact = add nsw i32 %a, %b
  %exactx = sext i32 %exact to i64
  %kept = select i1 %over, i64 0, i64 %exactx
  store i64 %kept, ptr %checked, align 8
  %wrap = add i32 %a, %b
  %wrapx = sext i32 %wrap to i64
  %ax = sext i32 %a to i64
  %r = sub i64 %wrapx, %ax
  ret i64 %r
}

; On one branch the value is not negative, so its division is a shift. The same division on the other branch is not.
define i32 @eighth_on_either_branch(i32 %v, ptr %out) nounwind {
entry:
  %plus = icmp sgt i32 %v, -1
  br i1 %plus, label %nonneg, label %neg
nonneg:
  %q1 = sdiv i32 %v, 8
  store i32 %q1, ptr %out, align 4
  br label %done
neg:
  %q2 = sdiv i32 %v, 8
  %t = xor i32 %q2, 85
  br label %done
done:
  %r = phi i32 [ %v, %nonneg ], [ %t, %neg ]
  ret i32 %r
}

; Two comparisons against one threshold. Comparing their minimum instead is wrong when one input is a signalling NaN.
define i32 @either_below_threshold(double %p, double %q, double %limit) nounwind {
  %a = fcmp olt double %p, %limit
  %b = fcmp olt double %q, %limit
  %any = or i1 %a, %b
  %r = select i1 %any, i32 3, i32 8
  ret i32 %r
}

; Reassociation rebuilds a subtraction that already exists with nuw. The rebuilt one may wrap and must not inherit the
; flag.
define i64 @guarded_and_rebuilt_difference(i32 %have, i32 %need, ptr %spare) nounwind {
  %enough = icmp uge i32 %have, %need
  %safe = sub nuw i32 %have, %need
  %kept = select i1 %enough, i32 %safe, i32 0
  store i32 %kept, ptr %spare, align 4
  %up = add i32 %have, 9
  %mid = sub i32 %up, %need
  %diff = add i32 %mid, -9
  %capped = call i32 @llvm.umin.i32(i32 %diff, i32 %have)
  %r = zext i32 %capped to i64
  ret i64 %r
}

; A signed comparison with a negated value is not a compare-negative when that value is the most negative one.
define i64 @less_than_negated(i64 %a, i64 %b) nounwind {
  %coarse = shl i64 %b, 61
  %neg = sub i64 0, %coarse
  %lt = icmp slt i64 %a, %neg
  %r = select i1 %lt, i64 %b, i64 %a
  ret i64 %r
}

; The shift happens in 32 bits and drops the top bits. A scaled, extended index would keep them.
define i64 @load_at_offset_scaled_before_extension(ptr %table, i32 %i) nounwind {
  %m = and i32 %i, -536869889
  %off = shl i32 %m, 3
  %ox = zext i32 %off to i64
  %p = getelementptr inbounds i8, ptr %table, i64 %ox
  %r = load i64, ptr %p, align 8
  ret i64 %r
}

; The most negative divisor has one bit set but is not a positive power of two: dividing it by itself gives 1, not -1.
define i32 @quotient_by_most_negative(i32 %v) nounwind {
  %top = and i32 %v, -1073741824
  %q = sdiv i32 %top, -2147483648
  %r = add i32 %q, %v
  ret i32 %r
}

; The division must stay behind its guard: this core divides in a library routine that raises a signal on zero. Nor does
; the division prove the divisor nonzero after the join.
define i32 @quotient_when_divisor_nonzero(i32 %n, i32 %d) nounwind {
entry:
  %div = and i32 %d, 769
  %zero = icmp eq i32 %div, 0
  br i1 %zero, label %done, label %divide
divide:
  %q = udiv i32 %n, %div
  br label %done
done:
  %v = phi i32 [ %n, %entry ], [ %q, %divide ]
  %one = call i32 @llvm.umin.i32(i32 %div, i32 1)
  %r = add i32 %v, %one
  ret i32 %r
}

; Two byte loads can merge into one, but one byte has a second use. Both reads must stay ahead of the store.
define i32 @read_halfword_then_overwrite_byte(ptr %p, i32 %fresh) nounwind {
  %p1 = getelementptr inbounds i8, ptr %p, i32 1
  %b0 = load i8, ptr %p, align 2
  %b1 = load i8, ptr %p1, align 1
  %f = trunc i32 %fresh to i8
  store i8 %f, ptr %p1, align 1
  %x0 = zext i8 %b0 to i32
  %x1 = zext i8 %b1 to i32
  %hi = shl nuw nsw i32 %x1, 8
  %half = or disjoint i32 %hi, %x0
  %again = sext i8 %b1 to i32
  %r = mul i32 %half, %again
  ret i32 %r
}

; The second test is poison when the first is false, so the select is not a plain and, and the flag does not prove the
; first test.
define i32 @small_and_scaled_above(i32 %v, i32 %floor) nounwind {
  %small = icmp ult i32 %v, 1073741824
  %scaled = shl nuw i32 %v, 2
  %above = icmp ugt i32 %scaled, %floor
  %both = select i1 %small, i1 %above, i1 false
  %r = select i1 %both, i32 11, i32 4
  ret i32 %r
}

; The exact quotient is used only when the remainder is zero. The remainder must not be derived from it.
define i32 @whole_records_or_leftover(i32 %bytes) nounwind {
  %left = urem i32 %bytes, 24
  %count = udiv exact i32 %bytes, 24
  %whole = icmp eq i32 %left, 0
  %complaint = sub i32 0, %left
  %r = select i1 %whole, i32 %count, i32 %complaint
  ret i32 %r
}
