; pass: split-conditions
; compare-all:

; count: 2 branch
; reject: and
define void @both(i32 %a, i32 %b, ptr %p) {
  %first = icmp slt i32 %a, 10
  %second = icmp sgt i32 %b, 20
  %both = and i1 %first, %second
  br i1 %both, label %then, label %done
then:
  store i32 %a, ptr %p
  br label %done
done:
  ret void
}

; count: 1 branch
; expect: and:i1
define void @unpredictable(i32 %a, i32 %b, ptr %p) {
  %first = icmp slt i32 %a, 10
  %second = icmp sgt i32 %b, 20
  %both = and i1 %first, %second
  br i1 %both, label %then, label %done, !unpredictable !{}
then:
  store i32 %a, ptr %p
  br label %done
done:
  ret void
}
