declare void @use(ptr)

; expect: sub sp, sp, #1, lsl #12
; expect: (str|ldr) xzr, \[sp\]
define void @asked_by_the_module(i64 %size) {
  %bytes = alloca i8, i64 %size
  call void @use(ptr %bytes)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"probe-stack", !"inline-asm"}
