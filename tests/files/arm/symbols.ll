; Symbols in position-independent code.
; flags: -relocation-model=pic

@counter = internal global i32 41

; expect: ldr r0, \[pc, r0\]
; run: reads_counter() == 41
define i32 @reads_counter() {
  %r = load i32, ptr @counter
  ret i32 %r
}

; run: reads_around_store(5) == 46
define i32 @reads_around_store(i32 %x) {
  %old = load i32, ptr @counter
  store i32 %x, ptr @counter
  call void @forget()
  %new = load i32, ptr @counter
  store i32 %old, ptr @counter
  %r = add i32 %old, %new
  ret i32 %r
}

define internal void @forget() noinline {
  fence syncscope("singlethread") seq_cst
  ret void
}
