; Integer operators at widths that no register has.
; compare-all:

define void @arithmetic_i7(ptr %p, ptr %q) nounwind {
  %a.bytes = load i8, ptr %p
  %a = trunc i8 %a.bytes to i7
  %b.bytes = load i8, ptr %q
  %b = trunc i8 %b.bytes to i7
  %product = mul i7 %a, %b
  %sum = add i7 %product, %a
  %v = sub i7 %sum, %b
  %v.bytes = zext i7 %v to i8
  store i8 %v.bytes, ptr %p
  ret void
}

define void @shifts_i7(ptr %p, ptr %q) nounwind {
  %a.bytes = load i8, ptr %p
  %a = trunc i8 %a.bytes to i7
  %b.bytes = load i8, ptr %q
  %b = trunc i8 %b.bytes to i7
  %n = and i7 %b, 3
  %left = shl i7 %a, %n
  %right = ashr i7 %a, %n
  %top = lshr i7 %a, 4
  %mixed = xor i7 %left, %right
  %v = xor i7 %mixed, %top
  %v.bytes = zext i7 %v to i8
  store i8 %v.bytes, ptr %p
  ret void
}

define void @orders_i7(ptr %p, ptr %q) nounwind {
  %a.bytes = load i8, ptr %p
  %a = trunc i8 %a.bytes to i7
  %b.bytes = load i8, ptr %q
  %b = trunc i8 %b.bytes to i7
  %least = call i7 @llvm.smin.i7(i7 %a, i7 %b)
  %most = call i7 @llvm.umax.i7(i7 %a, i7 %b)
  %size = call i7 @llvm.abs.i7(i7 %least, i1 false)
  %v = xor i7 %size, %most
  %v.bytes = zext i7 %v to i8
  store i8 %v.bytes, ptr %p
  ret void
}

define void @saturation_i7(ptr %p, ptr %q) nounwind {
  %a.bytes = load i8, ptr %p
  %a = trunc i8 %a.bytes to i7
  %b.bytes = load i8, ptr %q
  %b = trunc i8 %b.bytes to i7
  %up = call i7 @llvm.sadd.sat.i7(i7 %a, i7 %b)
  %down = call i7 @llvm.usub.sat.i7(i7 %a, i7 %b)
  %v = xor i7 %up, %down
  %v.bytes = zext i7 %v to i8
  store i8 %v.bytes, ptr %p
  ret void
}

define void @counts_i7(ptr %p, ptr %q) nounwind {
  %a.bytes = load i8, ptr %p
  %a = trunc i8 %a.bytes to i7
  %b.bytes = load i8, ptr %q
  %b = trunc i8 %b.bytes to i7
  %leading = call i7 @llvm.ctlz.i7(i7 %a, i1 false)
  %trailing = call i7 @llvm.cttz.i7(i7 %b, i1 false)
  %set = call i7 @llvm.ctpop.i7(i7 %a)
  %reversed = call i7 @llvm.bitreverse.i7(i7 %b)
  %ends = mul i7 %leading, %trailing
  %all = add i7 %ends, %set
  %v = xor i7 %all, %reversed
  %v.bytes = zext i7 %v to i8
  store i8 %v.bytes, ptr %p
  ret void
}

define void @funnel_i7(ptr %p, ptr %q) nounwind {
  %a.bytes = load i8, ptr %p
  %a = trunc i8 %a.bytes to i7
  %b.bytes = load i8, ptr %q
  %b = trunc i8 %b.bytes to i7
  %v = call i7 @llvm.fshl.i7(i7 %a, i7 %b, i7 %b)
  %v.bytes = zext i7 %v to i8
  store i8 %v.bytes, ptr %p
  ret void
}

define void @arithmetic_i16(ptr %p, ptr %q) nounwind {
  %a = load i16, ptr %p
  %b = load i16, ptr %q
  %product = mul i16 %a, %b
  %sum = add i16 %product, %a
  %v = sub i16 %sum, %b
  store i16 %v, ptr %p
  ret void
}

define void @shifts_i16(ptr %p, ptr %q) nounwind {
  %a = load i16, ptr %p
  %b = load i16, ptr %q
  %n = and i16 %b, 15
  %left = shl i16 %a, %n
  %right = ashr i16 %a, %n
  %top = lshr i16 %a, 13
  %mixed = xor i16 %left, %right
  %v = xor i16 %mixed, %top
  store i16 %v, ptr %p
  ret void
}

define void @orders_i16(ptr %p, ptr %q) nounwind {
  %a = load i16, ptr %p
  %b = load i16, ptr %q
  %least = call i16 @llvm.smin.i16(i16 %a, i16 %b)
  %most = call i16 @llvm.umax.i16(i16 %a, i16 %b)
  %size = call i16 @llvm.abs.i16(i16 %least, i1 false)
  %v = xor i16 %size, %most
  store i16 %v, ptr %p
  ret void
}

define void @saturation_i16(ptr %p, ptr %q) nounwind {
  %a = load i16, ptr %p
  %b = load i16, ptr %q
  %up = call i16 @llvm.sadd.sat.i16(i16 %a, i16 %b)
  %down = call i16 @llvm.usub.sat.i16(i16 %a, i16 %b)
  %v = xor i16 %up, %down
  store i16 %v, ptr %p
  ret void
}

define void @counts_i16(ptr %p, ptr %q) nounwind {
  %a = load i16, ptr %p
  %b = load i16, ptr %q
  %leading = call i16 @llvm.ctlz.i16(i16 %a, i1 false)
  %trailing = call i16 @llvm.cttz.i16(i16 %b, i1 false)
  %set = call i16 @llvm.ctpop.i16(i16 %a)
  %reversed = call i16 @llvm.bitreverse.i16(i16 %b)
  %ends = mul i16 %leading, %trailing
  %all = add i16 %ends, %set
  %v = xor i16 %all, %reversed
  store i16 %v, ptr %p
  ret void
}

define void @funnel_i16(ptr %p, ptr %q) nounwind {
  %a = load i16, ptr %p
  %b = load i16, ptr %q
  %v = call i16 @llvm.fshl.i16(i16 %a, i16 %b, i16 %b)
  store i16 %v, ptr %p
  ret void
}

define void @arithmetic_i48(ptr %p, ptr %q) nounwind {
  %a = load i48, ptr %p
  %b = load i48, ptr %q
  %product = mul i48 %a, %b
  %sum = add i48 %product, %a
  %v = sub i48 %sum, %b
  store i48 %v, ptr %p
  ret void
}

define void @shifts_i48(ptr %p, ptr %q) nounwind {
  %a = load i48, ptr %p
  %b = load i48, ptr %q
  %n = and i48 %b, 31
  %left = shl i48 %a, %n
  %right = ashr i48 %a, %n
  %top = lshr i48 %a, 45
  %mixed = xor i48 %left, %right
  %v = xor i48 %mixed, %top
  store i48 %v, ptr %p
  ret void
}

define void @orders_i48(ptr %p, ptr %q) nounwind {
  %a = load i48, ptr %p
  %b = load i48, ptr %q
  %least = call i48 @llvm.smin.i48(i48 %a, i48 %b)
  %most = call i48 @llvm.umax.i48(i48 %a, i48 %b)
  %size = call i48 @llvm.abs.i48(i48 %least, i1 false)
  %v = xor i48 %size, %most
  store i48 %v, ptr %p
  ret void
}

define void @saturation_i48(ptr %p, ptr %q) nounwind {
  %a = load i48, ptr %p
  %b = load i48, ptr %q
  %up = call i48 @llvm.sadd.sat.i48(i48 %a, i48 %b)
  %down = call i48 @llvm.usub.sat.i48(i48 %a, i48 %b)
  %v = xor i48 %up, %down
  store i48 %v, ptr %p
  ret void
}

define void @counts_i48(ptr %p, ptr %q) nounwind {
  %a = load i48, ptr %p
  %b = load i48, ptr %q
  %leading = call i48 @llvm.ctlz.i48(i48 %a, i1 false)
  %trailing = call i48 @llvm.cttz.i48(i48 %b, i1 false)
  %set = call i48 @llvm.ctpop.i48(i48 %a)
  %reversed = call i48 @llvm.bitreverse.i48(i48 %b)
  %ends = mul i48 %leading, %trailing
  %all = add i48 %ends, %set
  %v = xor i48 %all, %reversed
  store i48 %v, ptr %p
  ret void
}

define void @funnel_i48(ptr %p, ptr %q) nounwind {
  %a = load i48, ptr %p
  %b = load i48, ptr %q
  %v = call i48 @llvm.fshl.i48(i48 %a, i48 %b, i48 37)
  store i48 %v, ptr %p
  ret void
}

define void @arithmetic_i96(ptr %p, ptr %q) nounwind {
  %a = load i96, ptr %p
  %b = load i96, ptr %q
  %product = mul i96 %a, %b
  %sum = add i96 %product, %a
  %v = sub i96 %sum, %b
  store i96 %v, ptr %p
  ret void
}

define void @shifts_i96(ptr %p, ptr %q) nounwind {
  %a = load i96, ptr %p
  %b = load i96, ptr %q
  %n = and i96 %b, 63
  %left = shl i96 %a, %n
  %right = ashr i96 %a, %n
  %top = lshr i96 %a, 93
  %mixed = xor i96 %left, %right
  %v = xor i96 %mixed, %top
  store i96 %v, ptr %p
  ret void
}

define void @orders_i96(ptr %p, ptr %q) nounwind {
  %a = load i96, ptr %p
  %b = load i96, ptr %q
  %least = call i96 @llvm.smin.i96(i96 %a, i96 %b)
  %most = call i96 @llvm.umax.i96(i96 %a, i96 %b)
  %size = call i96 @llvm.abs.i96(i96 %least, i1 false)
  %v = xor i96 %size, %most
  store i96 %v, ptr %p
  ret void
}

define void @saturation_i96(ptr %p, ptr %q) nounwind {
  %a = load i96, ptr %p
  %b = load i96, ptr %q
  %up = call i96 @llvm.sadd.sat.i96(i96 %a, i96 %b)
  %down = call i96 @llvm.usub.sat.i96(i96 %a, i96 %b)
  %v = xor i96 %up, %down
  store i96 %v, ptr %p
  ret void
}

define void @counts_i96(ptr %p, ptr %q) nounwind {
  %a = load i96, ptr %p
  %b = load i96, ptr %q
  %leading = call i96 @llvm.ctlz.i96(i96 %a, i1 false)
  %trailing = call i96 @llvm.cttz.i96(i96 %b, i1 false)
  %set = call i96 @llvm.ctpop.i96(i96 %a)
  %reversed = call i96 @llvm.bitreverse.i96(i96 %b)
  %ends = mul i96 %leading, %trailing
  %all = add i96 %ends, %set
  %v = xor i96 %all, %reversed
  store i96 %v, ptr %p
  ret void
}

define void @funnel_i96(ptr %p, ptr %q) nounwind {
  %a = load i96, ptr %p
  %b = load i96, ptr %q
  %v = call i96 @llvm.fshl.i96(i96 %a, i96 %b, i96 37)
  store i96 %v, ptr %p
  ret void
}

define void @arithmetic_i256(ptr %p, ptr %q) nounwind {
  %a = load i256, ptr %p
  %b = load i256, ptr %q
  %product = mul i256 %a, %b
  %sum = add i256 %product, %a
  %v = sub i256 %sum, %b
  store i256 %v, ptr %p
  ret void
}

define void @shifts_i256(ptr %p, ptr %q) nounwind {
  %a = load i256, ptr %p
  %b = load i256, ptr %q
  %n = and i256 %b, 255
  %left = shl i256 %a, %n
  %right = ashr i256 %a, %n
  %top = lshr i256 %a, 253
  %mixed = xor i256 %left, %right
  %v = xor i256 %mixed, %top
  store i256 %v, ptr %p
  ret void
}

define void @orders_i256(ptr %p, ptr %q) nounwind {
  %a = load i256, ptr %p
  %b = load i256, ptr %q
  %least = call i256 @llvm.smin.i256(i256 %a, i256 %b)
  %most = call i256 @llvm.umax.i256(i256 %a, i256 %b)
  %size = call i256 @llvm.abs.i256(i256 %least, i1 false)
  %v = xor i256 %size, %most
  store i256 %v, ptr %p
  ret void
}

define void @saturation_i256(ptr %p, ptr %q) nounwind {
  %a = load i256, ptr %p
  %b = load i256, ptr %q
  %up = call i256 @llvm.sadd.sat.i256(i256 %a, i256 %b)
  %down = call i256 @llvm.usub.sat.i256(i256 %a, i256 %b)
  %v = xor i256 %up, %down
  store i256 %v, ptr %p
  ret void
}

define void @counts_i256(ptr %p, ptr %q) nounwind {
  %a = load i256, ptr %p
  %b = load i256, ptr %q
  %leading = call i256 @llvm.ctlz.i256(i256 %a, i1 false)
  %trailing = call i256 @llvm.cttz.i256(i256 %b, i1 false)
  %set = call i256 @llvm.ctpop.i256(i256 %a)
  %reversed = call i256 @llvm.bitreverse.i256(i256 %b)
  %ends = mul i256 %leading, %trailing
  %all = add i256 %ends, %set
  %v = xor i256 %all, %reversed
  store i256 %v, ptr %p
  ret void
}

define void @funnel_i256(ptr %p, ptr %q) nounwind {
  %a = load i256, ptr %p
  %b = load i256, ptr %q
  %v = call i256 @llvm.fshl.i256(i256 %a, i256 %b, i256 %b)
  store i256 %v, ptr %p
  ret void
}

; The halfwords cross to the other block with their signs.
; reject: sxth
; compare:
define i32 @signed_across_blocks(ptr %p, ptr %q) {
  %a = load i16, ptr %p
  %b = load i16, ptr %q
  %less = icmp slt i16 %a, %b
  br i1 %less, label %far, label %done
far:
  store volatile i32 0, ptr %q
  %small = icmp slt i16 %a, -300
  %r = select i1 %small, i32 7, i32 9
  ret i32 %r
done:
  ret i32 0
}
