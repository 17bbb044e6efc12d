; Negating an integer select viewed as a float negates both arms through source modifiers. Condition: the value is 32 bits wide; done when the select has one use.

; count: <= 3
define float @two_variables(i32 %k, i32 %a, i32 %b) nounwind {
  %c = icmp slt i32 %k, 9
  %s = select i1 %c, i32 %a, i32 %b
  %f = bitcast i32 %s to float
  %r = fneg float %f
  ret float %r
}

; count: <= 3
define float @constant_arm(i32 %k, i32 %a) nounwind {
  %c = icmp eq i32 %k, 0
  %s = select i1 %c, i32 1073741824, i32 %a
  %f = bitcast i32 %s to float
  %r = fneg float %f
  ret float %r
}
