; NEON registers and their halves.
; compare-all:

define internal void @overwrite_registers(ptr %p) noinline {
  store i8 1, ptr %p
  ret void
}

; The choice is the lower half of a register that has no upper one, and is spilled whole.
; expect: vstmia
define void @spilled_half(ptr %p, <4 x i16> %a, <4 x i16> %b) "no-realign-stack" {
  %less = icmp ult <4 x i16> %a, %b
  %sum = add <4 x i16> %a, %b
  %chosen = select <4 x i1> %less, <4 x i16> %sum, <4 x i16> %b
  store volatile <4 x i16> %chosen, ptr %p
  %kept = load volatile <16 x i32>, ptr %p
  call void @overwrite_registers(ptr %p)
  %square = mul <16 x i32> %kept, %kept
  %cube = mul <16 x i32> %square, %kept
  store volatile <16 x i32> %cube, ptr %p
  %narrow = trunc <4 x i16> %chosen to <4 x i8>
  store <4 x i8> %narrow, ptr %p
  ret void
}

; expect: vbit d0, .*
; count: 3
define <2 x i32> @blend_in_place(<2 x i32> %old, <2 x i32> %new, <2 x i32> %test) {
  %negative = icmp slt <2 x i32> %test, %new
  %r = select <2 x i1> %negative, <2 x i32> %new, <2 x i32> %old
  ret <2 x i32> %r
}

; The lane cannot be loaded in place, since the store must come between the two loads.
define <4 x i16> @lane_from_before_store(ptr %p, ptr %q) {
  %early = load i16, ptr %p
  store i32 7, ptr %q
  %late = load <4 x i16>, ptr %p
  %r = insertelement <4 x i16> %late, i16 %early, i32 1
  ret <4 x i16> %r
}
