; flags: -Xllc=-disable-lsr
; pass: reuse-counters
; compare-all: %n in 1..20

; The exit reads the old count, which is one less than the new.
; expect: pin:i32
define i32 @last_index(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
