; Lanes that part and meet again.

; expect: s_and_saveexec_b64
; expect: s_or_b64 exec
define void @one_sided(ptr addrspace(1) %p, i32 %x) {
entry:
  %small = icmp ult i32 %x, 5
  br i1 %small, label %write, label %done
write:
  store volatile i32 %x, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

; The values are uniform, but which one a lane has is not.
; expect: s_andn2_saveexec_b64|s_or_saveexec_b64
define i32 @two_sided(ptr addrspace(1) %p, i32 %x, i32 inreg %a, i32 inreg %b) {
entry:
  %small = icmp ult i32 %x, 5
  br i1 %small, label %left, label %right
left:
  store volatile i32 1, ptr addrspace(1) %p
  br label %done
right:
  store volatile i8 2, ptr addrspace(1) %p
  br label %done
done:
  %chosen = phi i32 [%a, %left], [%b, %right]
  %tripled = mul i32 %chosen, 3
  ret i32 %tripled
}

; expect: s_cbranch_scc[01]
; reject: s_and_saveexec_b64
define i32 @uniform_branch(ptr addrspace(1) %p, i32 inreg %a) {
entry:
  %small = icmp ult i32 %a, 5
  br i1 %small, label %write, label %done
write:
  store volatile i32 1, ptr addrspace(1) %p
  br label %done
done:
  %chosen = phi i32 [7, %write], [%a, %entry]
  ret i32 %chosen
}

; The counter is uniform in the loop, but each lane leaves with its own.
; expect: s_add_i32
; expect: v_mov_b32_e32 v\d+, s\d+
define i32 @counter_after_divergent_exit(ptr addrspace(1) %p, i32 %x) {
entry:
  %limit = and i32 %x, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %square = mul i32 %i, %i
  store volatile i32 %square, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %done = icmp uge i32 %i, %limit
  br i1 %done, label %exit, label %loop
exit:
  %result = xor i32 %square, 1234567
  ret i32 %result
}

; Lanes that have left keep their bit of the condition.
; expect: s_andn2_b64 s\S+ s\S+ exec
define i32 @condition_after_divergent_exit(ptr addrspace(1) %p, i32 %x) {
entry:
  %limit = and i32 %x, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %more]
  %at = getelementptr i8, ptr addrspace(1) %p, i32 %i
  %byte = load volatile i8, ptr addrspace(1) %at
  %odd = trunc i8 %byte to i1
  br i1 %odd, label %exit, label %more
more:
  store volatile i8 0, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %done = icmp uge i32 %i, %limit
  br i1 %done, label %exit, label %loop
exit:
  %found = phi i1 [true, %loop], [false, %more]
  br i1 %found, label %write, label %end
write:
  store volatile i32 %i, ptr addrspace(1) %p
  br label %end
end:
  ret i32 %i
}

; expect: s_or_b64 s
define i32 @conditions_from_both_sides(ptr addrspace(1) %p, i32 %x, i32 %y) {
entry:
  %small = icmp ult i32 %x, 5
  %first = icmp slt i32 %y, 9
  br i1 %small, label %read, label %done
read:
  %word = load volatile i32, ptr addrspace(1) %p
  %second = icmp slt i32 %word, %y
  br label %done
done:
  %either = phi i1 [%first, %entry], [%second, %read]
  %result = select i1 %either, i32 %x, i32 77
  ret i32 %result
}

; llc has one lane add for the wave, with ballots and reads across lanes.
; expect: v_readlane_b32
; expect: global_atomic_add
define i32 @count_in_memory(ptr addrspace(1) inreg %p, i32 %x) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 %x syncscope("agent") monotonic
  ret i32 %old
}

; The top bit of an i33 must not be taken for a condition.
; reject: s_and_b64 s\S+ vcc, exec
define i64 @odd_width_from_both_sides(ptr addrspace(1) %p, i64 %x) {
entry:
  %cut = trunc i64 %x to i33
  %small = icmp ult i64 %x, 5
  br i1 %small, label %done, label %read
read:
  %long = load volatile i64, ptr addrspace(1) %p
  %other = trunc i64 %long to i33
  br label %done
done:
  %chosen = phi i33 [%cut, %entry], [%other, %read]
  %wide = sext i33 %chosen to i64
  ret i64 %wide
}

; llc must not read the counter's scalar register after the loop.
; expect: v_mov_b32_e32 v\d+, s\d+
define i96 @counter_in_scalar_operand(ptr addrspace(1) %p, i32 %x, i64 %y) {
entry:
  %limit = and i32 %x, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %wide = sext i32 %i to i96
  store volatile i96 %wide, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %limit
  br i1 %done, label %exit, label %loop
exit:
  %other = sext i64 %y to i96
  %difference = sub i96 %wide, %other
  ret i96 %difference
}

; A vector's constant lanes are read in a later block.
; expect: v_(add|mad|lshl_add)\w+
define i32 @constant_lanes_cross_blocks(i32 %x, i32 %n, ptr addrspace(1) %out) {
entry:
  %vector = insertelement <3 x i32> <i32 poison, i32 77, i32 99>, i32 %x, i32 0
  store volatile <3 x i32> %vector, ptr addrspace(1) %out
  %early = icmp eq i32 %n, 0
  br i1 %early, label %done, label %add
add:
  %sum = call i32 @llvm.vector.reduce.add(<3 x i32> %vector)
  store volatile <3 x i32> %vector, ptr addrspace(1) %out
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %sum, %add ]
  ret i32 %result
}
