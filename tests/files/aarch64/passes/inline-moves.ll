; pass: inline-moves
; compare-all:

; The last store overlaps the first.
; count: 2 store
; reject: call
define void @short(ptr %p, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 15, i1 false)
  ret void
}

; expect: call.*@memset
; reject: store
define void @long(ptr %p, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 1000, i1 false)
  ret void
}

; count: 4 load
; count: 4 store
define void @swap(ptr %p, ptr %q) {
  %held = alloca [24 x i8]
  call void @llvm.lifetime.start.p0(ptr %held)
  call void @llvm.memcpy.p0.p0.i64(ptr %held, ptr %p, i64 24, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 24, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %held, i64 24, i1 false)
  call void @llvm.lifetime.end.p0(ptr %held)
  ret void
}

; count: 5 store
define void @changed_in_between(ptr %p, ptr %q) {
  %held = alloca [24 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %held, ptr %p, i64 24, i1 false)
  store i8 1, ptr %held
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %held, i64 24, i1 false)
  ret void
}

; count: 3 store
define void @partly_read(ptr %p, ptr %q) {
  %held = alloca [24 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %held, ptr %p, i64 24, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %held, i64 16, i1 false)
  ret void
}
