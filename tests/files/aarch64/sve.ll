; flags: -mattr=+sve2
; Each comparison runs at three vector lengths.
; compare-all: %i in 0..40, %n in 0..100

; expect: whilelo
; expect: ld1w .*lsl #2
; expect: st1w .*lsl #2
; expect: b.mi
; reject: ptest
; compare: %n in 1..100
define void @folded_tail(ptr %p, ptr %q, i64 %n) {
entry:
  %vscale = call i64 @llvm.vscale()
  %step = shl i64 %vscale, 2
  %first = call <vscale x 4 x i1> @llvm.get.active.lane.mask(i64 0, i64 %n)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %mask = phi <vscale x 4 x i1> [%first, %entry], [%more, %loop]
  %from = getelementptr i32, ptr %p, i64 %i
  %x = call <vscale x 4 x i32> @llvm.masked.load(ptr %from, <vscale x 4 x i1> %mask, <vscale x 4 x i32> poison)
  %y = add <vscale x 4 x i32> %x, splat (i32 7)
  %to = getelementptr i32, ptr %q, i64 %i
  call void @llvm.masked.store(<vscale x 4 x i32> %y, ptr %to, <vscale x 4 x i1> %mask)
  %next = add i64 %i, %step
  %more = call <vscale x 4 x i1> @llvm.get.active.lane.mask(i64 %next, i64 %n)
  %again = extractelement <vscale x 4 x i1> %more, i64 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Rules and folds for fixed lengths would get each of these wrong.
define i32 @sum_of_ones(ptr %p, i64 %i, i64 %n) {
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> splat (i32 1))
  ret i32 %sum
}

define i8 @sum_outgrows_its_stated_lanes(ptr %p, i64 %i, i64 %n) {
  %x = load <vscale x 16 x i8>, ptr %p
  %bits = and <vscale x 16 x i8> %x, splat (i8 1)
  %sum = call i8 @llvm.vector.reduce.add(<vscale x 16 x i8> %bits)
  %high = lshr i8 %sum, 5
  ret i8 %high
}

define i32 @store_reaches_past_its_stated_size(ptr %p, i64 %i, i64 %n) {
  %beyond = getelementptr i8, ptr %p, i64 16
  store i32 5, ptr %beyond
  store <vscale x 4 x i32> zeroinitializer, ptr %p
  %x = load i32, ptr %beyond
  ret i32 %x
}

define i32 @last_lane(ptr %p, i64 %i, i64 %n) {
  %x = load <vscale x 8 x i32>, ptr %p
  %vscale = call i32 @llvm.vscale()
  %lanes = shl i32 %vscale, 3
  %last = sub i32 %lanes, 1
  %lane = extractelement <vscale x 8 x i32> %x, i32 %last
  ret i32 %lane
}

; expect: ld1sb .*#1, mul vl
; expect: str .*#3, mul vl
; reject: sunpk\w+
define void @widened(ptr %p, ptr %q, i64 %i, i64 %n) {
  %x = load <vscale x 16 x i8>, ptr %p
  %wide = sext <vscale x 16 x i8> %x to <vscale x 16 x i32>
  store <vscale x 16 x i32> %wide, ptr %q
  ret void
}

; count: 1 ld1b|ldr
define void @volatile_load_stays_whole(ptr %p, ptr %q, i64 %i, i64 %n) {
  %x = load volatile <vscale x 16 x i8>, ptr %p
  %wide = zext <vscale x 16 x i8> %x to <vscale x 16 x i16>
  store <vscale x 16 x i16> %wide, ptr %q
  ret void
}

; The truncation leaves junk above each lane.
define void @unpacked(ptr %p, ptr %q, i64 %i, i64 %n) {
  %x = load <vscale x 2 x i64>, ptr %p
  %narrow = trunc <vscale x 2 x i64> %x to <vscale x 2 x i16>
  %shifted = lshr <vscale x 2 x i16> %narrow, splat (i16 3)
  %quotient = sdiv <vscale x 2 x i16> %narrow, splat (i16 7)
  %less = icmp slt <vscale x 2 x i16> %shifted, %narrow
  %chosen = select <vscale x 2 x i1> %less, <vscale x 2 x i16> %shifted, <vscale x 2 x i16> %quotient
  %real = sitofp <vscale x 2 x i16> %chosen to <vscale x 2 x float>
  store <vscale x 2 x float> %real, ptr %q
  ret void
}

; expect: ld1w .*uxtw #2
; expect: st1h .*sxtw #1
define void @lookup(ptr %p, ptr %q, i64 %i, i64 %n) {
  %mask = call <vscale x 8 x i1> @llvm.get.active.lane.mask(i64 %i, i64 %n)
  %bytes = load <vscale x 8 x i8>, ptr %p
  %unsigned = zext <vscale x 8 x i8> %bytes to <vscale x 8 x i64>
  %from = getelementptr i32, ptr %q, <vscale x 8 x i64> %unsigned
  %x = call <vscale x 8 x i32> @llvm.masked.gather(<vscale x 8 x ptr> %from, <vscale x 8 x i1> %mask, <vscale x 8 x i32> splat (i32 9))
  %signed = sext <vscale x 8 x i8> %bytes to <vscale x 8 x i64>
  %to = getelementptr i16, ptr %p, <vscale x 8 x i64> %signed
  %narrow = trunc <vscale x 8 x i32> %x to <vscale x 8 x i16>
  call void @llvm.masked.scatter(<vscale x 8 x i16> %narrow, <vscale x 8 x ptr> %to, <vscale x 8 x i1> splat (i1 true))
  ret void
}

; count: 2 ld1s?h
define void @strided(ptr %p, ptr %q, i64 %i, i64 %n) {
  %steps = call <vscale x 4 x i64> @llvm.stepvector()
  %from = getelementptr [3 x i16], ptr %p, <vscale x 4 x i64> %steps, i64 1
  %x = call <vscale x 4 x i16> @llvm.masked.gather(<vscale x 4 x ptr> %from, <vscale x 4 x i1> splat (i1 true), <vscale x 4 x i16> poison)
  %wide = sext <vscale x 4 x i16> %x to <vscale x 4 x i64>
  %to = getelementptr i64, ptr %q, <vscale x 4 x i64> %steps
  call void @llvm.masked.scatter(<vscale x 4 x i64> %wide, <vscale x 4 x ptr> %to, <vscale x 4 x i1> splat (i1 true))
  ret void
}

; expect: ld2w
; expect: st4w
define void @structures(ptr %p, ptr %q, i64 %i, i64 %n) {
  %both = load <vscale x 8 x i32>, ptr %p
  %fields = call {<vscale x 4 x i32>, <vscale x 4 x i32>} @llvm.vector.deinterleave2(<vscale x 8 x i32> %both)
  %a = extractvalue {<vscale x 4 x i32>, <vscale x 4 x i32>} %fields, 0
  %b = extractvalue {<vscale x 4 x i32>, <vscale x 4 x i32>} %fields, 1
  %sum = add <vscale x 4 x i32> %a, %b
  %all = call <vscale x 16 x i32> @llvm.vector.interleave4(<vscale x 4 x i32> %b, <vscale x 4 x i32> %sum, <vscale x 4 x i32> zeroinitializer, <vscale x 4 x i32> %a)
  store <vscale x 16 x i32> %all, ptr %q
  ret void
}

define void @permutations(ptr %p, ptr %q, i64 %i, i64 %n) {
  %x = load <vscale x 16 x i16>, ptr %p
  %back = call <vscale x 16 x i16> @llvm.vector.reverse(<vscale x 16 x i16> %x)
  %moved = call <vscale x 16 x i16> @llvm.vector.splice.right(<vscale x 16 x i16> %x, <vscale x 16 x i16> %back, i32 1)
  %fields = call {<vscale x 4 x i16>, <vscale x 4 x i16>, <vscale x 4 x i16>, <vscale x 4 x i16>} @llvm.vector.deinterleave4(<vscale x 16 x i16> %moved)
  %a = extractvalue {<vscale x 4 x i16>, <vscale x 4 x i16>, <vscale x 4 x i16>, <vscale x 4 x i16>} %fields, 1
  %b = extractvalue {<vscale x 4 x i16>, <vscale x 4 x i16>, <vscale x 4 x i16>, <vscale x 4 x i16>} %fields, 2
  %c = call <vscale x 4 x i16> @llvm.vector.extract(<vscale x 16 x i16> %back, i64 8)
  %all = call <vscale x 16 x i16> @llvm.vector.interleave4(<vscale x 4 x i16> %a, <vscale x 4 x i16> %b, <vscale x 4 x i16> %c, <vscale x 4 x i16> zeroinitializer)
  %changed = call <vscale x 16 x i16> @llvm.vector.insert(<vscale x 16 x i16> %all, <vscale x 4 x i16> %b, i64 4)
  store <vscale x 16 x i16> %changed, ptr %q
  ret void
}

; count: 2 fadda
define float @ordered_sum(ptr %p, float %start, i64 %i, i64 %n) {
  %x = load <vscale x 8 x i32>, ptr %p
  %real = sitofp <vscale x 8 x i32> %x to <vscale x 8 x float>
  %sum = call float @llvm.vector.reduce.fadd(float %start, <vscale x 8 x float> %real)
  ret float %sum
}

; The sum is exact in any order.
; expect: faddv
; expect: fmaxnmv
; expect: fminv
define double @float_reductions(ptr %p, i64 %i, i64 %n) {
  %x = load <vscale x 4 x i16>, ptr %p
  %real = sitofp <vscale x 4 x i16> %x to <vscale x 4 x double>
  %most = call double @llvm.vector.reduce.fmax(<vscale x 4 x double> %real)
  %least = call double @llvm.vector.reduce.fminimum(<vscale x 4 x double> %real)
  %sum = call reassoc double @llvm.vector.reduce.fadd(double %most, <vscale x 4 x double> %real)
  %result = fmul double %sum, %least
  ret double %result
}

; expect: udot
define i32 @dot_product(ptr %p, ptr %q, i64 %i, i64 %n) {
  %a = load <vscale x 16 x i8>, ptr %p
  %b = load <vscale x 16 x i8>, ptr %q
  %wide_a = zext <vscale x 16 x i8> %a to <vscale x 16 x i32>
  %wide_b = zext <vscale x 16 x i8> %b to <vscale x 16 x i32>
  %products = mul <vscale x 16 x i32> %wide_a, %wide_b
  %sums = call <vscale x 4 x i32> @llvm.vector.partial.reduce.add(<vscale x 4 x i32> splat (i32 1), <vscale x 16 x i32> %products)
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> %sums)
  ret i32 %sum
}

; expect: brkb
define i64 @first_match(ptr %p, i64 %i, i64 %n) {
  %x = load <vscale x 16 x i8>, ptr %p
  %small = icmp ult <vscale x 16 x i8> %x, splat (i8 9)
  %first = call i64 @llvm.experimental.cttz.elts(<vscale x 16 x i1> %small, i1 false)
  ret i64 %first
}

define internal <vscale x 2 x i32> @chooser(<vscale x 2 x i1> %mask, <vscale x 2 x i32> %x) noinline {
  %chosen = select <vscale x 2 x i1> %mask, <vscale x 2 x i32> %x, <vscale x 2 x i32> splat (i32 -3)
  ret <vscale x 2 x i32> %chosen
}

define void @across_a_call(ptr %p, i64 %i, i64 %n) {
  %mask = call <vscale x 2 x i1> @llvm.get.active.lane.mask(i64 %i, i64 %n)
  %x = load <vscale x 2 x i32>, ptr %p
  %chosen = call <vscale x 2 x i32> @chooser(<vscale x 2 x i1> %mask, <vscale x 2 x i32> %x)
  %sum = add <vscale x 2 x i32> %chosen, %x
  store <vscale x 2 x i32> %sum, ptr %p
  ret void
}

; expect: mul z\d+\.d
; expect: ld1d
; expect: st1d
; compare:
define void @fixed_length(ptr %p, <2 x i64> %a, <2 x i64> %b) {
  %mask = icmp slt <2 x i64> %a, %b
  %x = call <2 x i64> @llvm.masked.load(ptr %p, <2 x i1> %mask, <2 x i64> %a)
  %product = mul <2 x i64> %x, %b
  %wanted = icmp ne <2 x i64> %a, %b
  call void @llvm.masked.store(<2 x i64> %product, ptr %p, <2 x i1> %wanted)
  ret void
}

; fallback: scalable
; compare: no
define void @in_the_frame(<vscale x 4 x i32> %x) {
  %slot = alloca <vscale x 4 x i32>
  store volatile <vscale x 4 x i32> %x, ptr %slot
  ret void
}

; fallback: scalable argument
; compare: no
define <vscale x 8 x i32> @two_registers(<vscale x 8 x i32> %x) {
  %twice = add <vscale x 8 x i32> %x, %x
  ret <vscale x 8 x i32> %twice
}

; fallback: scalable
; compare: no
define <vscale x 4 x i32> @assembly(<vscale x 4 x i32> %x) {
  %y = call <vscale x 4 x i32> asm "add $0.s, $1.s, $1.s", "=w,w"(<vscale x 4 x i32> %x)
  ret <vscale x 4 x i32> %y
}
