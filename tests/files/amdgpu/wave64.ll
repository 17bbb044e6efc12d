; flags: -mcpu=gfx1100 -mattr=+wavefrontsize64

; expect: s_and_saveexec_b64|v_cmpx_\w+
; expect: s_or_b64 exec, .*
define void @some_lanes(ptr addrspace(1) %p, i32 %x) {
entry:
  %small = icmp ult i32 %x, 9
  br i1 %small, label %write, label %done
write:
  store i32 %x, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

; expect: v_mul_f16\w* v\d+.[lh], v\d+.h, v\d+.l|v_mul_f16\w* v\d+.[lh], v\d+.l, v\d+.h
; count: 2
define half @both_halves(<2 x half> %x) {
  %low = extractelement <2 x half> %x, i32 0
  %high = extractelement <2 x half> %x, i32 1
  %r = fmul half %low, %high
  ret half %r
}
