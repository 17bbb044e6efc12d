; flags: -O0

declare void @fill(ptr)

; At -O0 no pass removes the markers, and laying out the frame would crash on them.
; count: 1 bl
define void @marked() {
  %buffer = alloca [16 x i8]
  call void @llvm.lifetime.start.p0(ptr %buffer)
  call void @fill(ptr %buffer)
  call void @llvm.lifetime.end.p0(ptr %buffer)
  ret void
}
