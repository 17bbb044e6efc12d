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
