; Aligned copies that are too long for single accesses.
; compare-all:

; expect: ldm
; expect: stm
; reject: bl
define void @five_words(ptr noalias %to) optsize {
  %from = getelementptr i8, ptr %to, i32 64
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 20, i1 false)
  ret void
}

; count: 3 ldm
define ptr @sixteen_words(ptr %to) {
  %from = getelementptr i8, ptr %to, i32 128
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 64, i1 false)
  ret ptr null
}

; expect: b(l|.w)? memcpy
define void @unaligned(ptr %to) optsize {
  %from = getelementptr i8, ptr %to, i32 66
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 2 %from, i32 20, i1 false)
  ret void
}

; A constant that a phi needs anyway must not take the place of the immediate.
; expect: cbn?z
define i32 @zero_or_next(i32 %x, ptr %p) optsize {
entry:
  %none = icmp eq i32 %x, 0
  br i1 %none, label %done, label %some
some:
  store volatile i32 %x, ptr %p
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load volatile i32, ptr %p
  %product = mul i32 %a, %b
  %next = add i32 %product, %c
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ %next, %some ]
  ret i32 %r
}

; The end of the destination is needed before the copy that would give it.
; expect: ldm
define i32 @end_read_first(ptr %to) optsize {
  %from = getelementptr i8, ptr %to, i32 64
  %end = getelementptr i8, ptr %to, i32 16
  %number = ptrtoint ptr %end to i32
  %low = and i32 %number, 15
  store i32 %low, ptr %from
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 16, i1 false)
  ret i32 %low
}
