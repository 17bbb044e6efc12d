; Negating a double built from two words negates the high word as a float, folding into its producer. Condition: the producer makes the high word.

; count: <= 2
define double @high_word_from_multiply(float %lo, float %a, float %b) nounwind {
  %m = fmul float %a, %b
  %v0 = insertelement <2 x float> zeroinitializer, float %lo, i32 0
  %v = insertelement <2 x float> %v0, float %m, i32 1
  %d = bitcast <2 x float> %v to double
  %r = fneg double %d
  ret double %r
}

; count: <= 3
define double @high_word_from_select(i32 %lo, i32 %k, i32 %a, i32 %b) nounwind {
  %c = icmp eq i32 %k, 0
  %m = select i1 %c, i32 %a, i32 %b
  %v0 = insertelement <2 x i32> zeroinitializer, i32 %lo, i32 0
  %v = insertelement <2 x i32> %v0, i32 %m, i32 1
  %d = bitcast <2 x i32> %v to double
  %r = fneg double %d
  ret double %r
}

; The product is the low word and must keep its sign.
; count: <= 4
define double @low_word_from_multiply_illegal(float %hi, float %a, float %b) nounwind {
  %m = fmul float %a, %b
  %v0 = insertelement <2 x float> zeroinitializer, float %m, i32 0
  %v = insertelement <2 x float> %v0, float %hi, i32 1
  %d = bitcast <2 x float> %v to double
  %r = fneg double %d
  ret double %r
}
