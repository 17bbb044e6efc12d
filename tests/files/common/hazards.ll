; What an e-graph is tempted to get wrong: effects, flags, and facts that hold in only one place.
; compare-all:

; count: 2 ldr
define i32 @volatile_loads_stay_two(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %r = sub i32 %a, %b
  ret i32 %r
}

; count: 1 ldr
; reject: ldrb
define i8 @volatile_load_keeps_its_width(ptr %p) {
  %a = load volatile i32, ptr %p
  %r = trunc i32 %a to i8
  ret i8 %r
}

; count: 1 ldrs?b
define i32 @volatile_load_extended_both_ways(ptr %p) {
  %a = load volatile i8, ptr %p
  %z = zext i8 %a to i32
  %s = sext i8 %a to i32
  %r = mul i32 %z, %s
  ret i32 %r
}

; count: 1 ldr
define void @unused_volatile_load(ptr %p) {
  %a = load volatile i32, ptr %p
  ret void
}

; count: 2 strb
define void @volatile_stores_do_not_merge(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 1
  store volatile i8 1, ptr %p, align 2
  store volatile i8 2, ptr %q
  ret void
}

; The load sees the first store and not the second, so the stores cannot become one.
define i16 @load_between_neighbouring_stores(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 1
  store i8 1, ptr %p, align 2
  %v = load i16, ptr %p
  store i8 2, ptr %q
  ret i16 %v
}

; A post-indexed store would give the address of a load that comes before it.
; count: 1 str
define i32 @address_needed_before_the_store(ptr %p) {
  %next = getelementptr i8, ptr %p, i32 4
  %bits = ptrtoint ptr %next to i32
  %low = and i32 %bits, 12
  %at = getelementptr i8, ptr %p, i32 %low
  %v = load i32, ptr %at
  store i32 %v, ptr %p
  ret i32 %low
}

; The first comparison is needed on both sides of the second.
define i32 @interleaved_flags(i32 %a, i32 %b, i32 %c, i32 %d) {
  %first = icmp slt i32 %a, %b
  %x = select i1 %first, i32 %c, i32 %d
  %second = icmp ult i32 %x, %a
  %y = select i1 %second, i32 %b, i32 %c
  %r = select i1 %first, i32 %y, i32 %x
  ret i32 %r
}

define internal i32 @spoil_flags(i32 %a) noinline {
  %t = icmp ugt i32 %a, 5
  %r = select i1 %t, i32 3, i32 %a
  ret i32 %r
}

define i32 @flags_across_a_call(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %x = select i1 %less, i32 %a, i32 %b
  %y = call i32 @spoil_flags(i32 %x)
  %r = select i1 %less, i32 %y, i32 %a
  ret i32 %r
}

define i32 @both_extensions_of_one_byte(i8 %a, i8 %b) {
  %sum = add i8 %a, %b
  %z = zext i8 %sum to i32
  %s = sext i8 %sum to i32
  %r = sub i32 %z, %s
  ret i32 %r
}

; The flagged `or` is poison here, but the plain one beside it is not.
; run: disjoint_beside_plain(3, 1, false) == 3
; run: disjoint_beside_plain(2, 1, true) == 6
; compare: no
define i32 @disjoint_beside_plain(i32 %a, i32 %b, i1 %apart) {
  %sum = or disjoint i32 %a, %b
  %plain = or i32 %a, %b
  %kept = select i1 %apart, i32 %sum, i32 0
  %r = add i32 %kept, %plain
  ret i32 %r
}

; Whatever an oversized shift gives, a frozen one gives it to every user.
; run: frozen_once(5, 200) == 0
; compare: no
define i32 @frozen_once(i32 %a, i32 %n) {
entry:
  %wild = shl i32 %a, %n
  %fixed = freeze i32 %wild
  %odd = trunc i32 %a to i1
  %first = mul i32 %fixed, 3
  br i1 %odd, label %again, label %done
again:
  %twice = shl i32 %fixed, 1
  %second = add i32 %twice, %fixed
  br label %done
done:
  %other = phi i32 [ %first, %entry ], [ %second, %again ]
  %r = sub i32 %first, %other
  ret i32 %r
}

; Without noundef, a value outside its range is only poison, and says nothing of a second load.
; run: range_of_another_load(200) == 200
; compare: no
define i32 @range_of_another_load(ptr %p) {
  %narrow = load i8, ptr %p, !range !0
  %any = load i8, ptr %p
  %small = icmp ult i8 %any, 2
  %v = select i1 %small, i8 %narrow, i8 %any
  %r = zext i8 %v to i32
  ret i32 %r
}

!0 = !{i8 0, i8 2}

@greeting = private constant [7 x i8] c"a\FFcdef\00"

; reject(aarch64): ldr
define void @short_string_is_immediate(ptr %p) {
  call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr @greeting, i32 7, i1 false)
  ret void
}
