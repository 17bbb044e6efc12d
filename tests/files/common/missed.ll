; Kinds of code for which a greedy selector is known to take more instructions.
; compare-all:

; count(aarch64): <= 9
define i32 @bitmap_of_equal_bytes(<16 x i8> %text, <16 x i8> %wanted) nounwind {
  %same = icmp eq <16 x i8> %text, %wanted
  %bits = bitcast <16 x i1> %same to i16
  %r = zext i16 %bits to i32
  ret i32 %r
}

; count: 2
define i32 @branch_on_settled_flag(i32 %total, i8 zeroext %step, ptr %faults) nounwind {
entry:
  %wide = zext i8 %step to i32
  %huge = icmp ugt i32 %wide, 300
  br i1 %huge, label %report, label %done
report:
  store i32 %total, ptr %faults, align 4
  br label %done
done:
  %r = add i32 %total, %wide
  ret i32 %r
}

; count(aarch64): 2
define void @default_then_overwrite(ptr %slot, i64 %key, i64 %value) nounwind {
  %p = getelementptr inbounds i8, ptr %slot, i64 8
  store i64 -1, ptr %slot, align 8
  store i64 %value, ptr %p, align 8
  store i64 %key, ptr %slot, align 8
  ret void
}

; count(aarch64): 7
define i64 @first_matching_halfword(<8 x i16> %units, <8 x i16> %wanted) nounwind {
  %same = icmp eq <8 x i16> %units, %wanted
  %bits = bitcast <8 x i1> %same to i8
  %first = call i8 @llvm.cttz.i8(i8 %bits, i1 false)
  %r = zext i8 %first to i64
  ret i64 %r
}

; count(aarch64): 4
define i32 @one_of_four_neighbours(i32 %status, i32 %known, i32 %other) nounwind {
  %a = icmp eq i32 %status, 203
  %b = icmp eq i32 %status, 204
  %c = icmp eq i32 %status, 205
  %d = icmp eq i32 %status, 206
  %ab = or i1 %a, %b
  %abc = or i1 %ab, %c
  %any = or i1 %abc, %d
  %r = select i1 %any, i32 %known, i32 %other
  ret i32 %r
}

; count(aarch64): 2
define <8 x i16> @saturating_gain_of_lanes(<8 x i16> %samples) nounwind {
  %r = call <8 x i16> @llvm.sshl.sat.v8i16(<8 x i16> %samples, <8 x i16> splat (i16 3))
  ret <8 x i16> %r
}

; count(aarch64): 2
define <4 x i16> @slide_halfwords_down(<4 x i16> %taps) nounwind {
  %r = shufflevector <4 x i16> %taps, <4 x i16> zeroinitializer, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i16> %r
}

; count(aarch64): 3
define <8 x i16> @slide_in_three_zeros(<8 x i16> %sums) nounwind {
  %r = shufflevector <8 x i16> %sums, <8 x i16> zeroinitializer, <8 x i32> <i32 8, i32 8, i32 8, i32 0, i32 1, i32 2, i32 3, i32 4>
  ret <8 x i16> %r
}

; count(aarch64): 3
define <8 x i16> @subtract_two_products(<8 x i16> %input, <8 x i16> %a1, <8 x i16> %y1, <8 x i16> %a2, <8 x i16> %y2) nounwind {
  %first = mul <8 x i16> %a1, %y1
  %second = mul <8 x i16> %a2, %y2
  %feedback = add <8 x i16> %first, %second
  %r = sub <8 x i16> %input, %feedback
  ret <8 x i16> %r
}

; count(aarch64): 4
define i64 @trailer_offset_or_zero(i64 %start, i64 %length) nounwind {
  %end = add i64 %start, %length
  %trailer = add i64 %end, -12
  %short = icmp ult i64 %length, 12
  %r = select i1 %short, i64 0, i64 %trailer
  ret i64 %r
}

; count(aarch64): 4
define i32 @two_tag_bytes_match(ptr %packet) nounwind {
  %p = getelementptr inbounds i8, ptr %packet, i64 4
  %q = getelementptr inbounds i8, ptr %packet, i64 5
  %minor = load i8, ptr %p, align 2
  %major = load i8, ptr %q, align 1
  %a = icmp eq i8 %minor, 11
  %b = icmp eq i8 %major, 3
  %both = and i1 %a, %b
  %r = zext i1 %both to i32
  ret i32 %r
}

; count(arm): 6
define i32 @any_byte_equal(<16 x i8> %text, <16 x i8> %wanted) nounwind {
  %same = icmp eq <16 x i8> %text, %wanted
  %any = call i1 @llvm.vector.reduce.or.v16i1(<16 x i1> %same)
  %r = zext i1 %any to i32
  ret i32 %r
}

; count(arm): 4
define void @big_endian_word_beside_count(ptr %block, i32 %sum, i32 %count) nounwind {
  %pc = getelementptr inbounds i8, ptr %block, i32 12
  %p1 = getelementptr inbounds i8, ptr %block, i32 1
  %p2 = getelementptr inbounds i8, ptr %block, i32 2
  %p3 = getelementptr inbounds i8, ptr %block, i32 3
  %s24 = lshr i32 %sum, 24
  %b0 = trunc i32 %s24 to i8
  store i8 %b0, ptr %block, align 4
  %s16 = lshr i32 %sum, 16
  %b1 = trunc i32 %s16 to i8
  store i8 %b1, ptr %p1, align 1
  store i32 %count, ptr %pc, align 4
  %s8 = lshr i32 %sum, 8
  %b2 = trunc i32 %s8 to i8
  store i8 %b2, ptr %p2, align 2
  %b3 = trunc i32 %sum to i8
  store i8 %b3, ptr %p3, align 1
  ret void
}

; count(arm): 3
define i32 @step_by_sign(i32 %error) nounwind {
  %ahead = icmp sgt i32 %error, -1
  %r = select i1 %ahead, i32 6, i32 -7
  ret i32 %r
}

; The load must see the first value.
define i64 @overwritten_after_read(ptr %p, ptr %q, i64 %a, i64 %b) {
  store i64 %a, ptr %p
  %seen = load i64, ptr %q
  store i64 %b, ptr %p
  ret i64 %seen
}

; count: 2 str
define void @overwritten_but_volatile(ptr %p, i32 %a, i32 %b) {
  store volatile i32 %a, ptr %p
  store i32 %b, ptr %p
  ret void
}

; The phi loses an input, and the loop is never entered.
; reject: mul
define i32 @settled_before_loop(i32 %n, i8 %small) {
entry:
  %wide = zext i8 %small to i32
  %fits = icmp ult i32 %wide, 256
  br i1 %fits, label %done, label %loop
loop:
  %x = phi i32 [%n, %entry], [%next, %loop]
  %next = mul i32 %x, %x
  %more = icmp ugt i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [%wide, %entry], [%next, %loop]
  ret i32 %result
}
