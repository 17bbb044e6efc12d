; LLVM's structurizer would give the lanes that reach %other by its second edge the value of a case.
; expect: s_and_saveexec_b64
define i32 @shared_default(i32 %x, <2 x i32> %a, i32 %b) {
entry:
  %key = and i32 %x, 3
  switch i32 %key, label %other [
    i32 0, label %first
    i32 2, label %second
  ]
other:
  %lane = extractelement <2 x i32> %a, i32 0
  br label %join
first:
  br label %join
second:
  br label %join
join:
  %chosen = phi i32 [ %lane, %other ], [ %b, %first ], [ 77, %second ]
  ret i32 %chosen
}
