; flags: -mcpu=gfx700
; A float narrowed to half bits is one convert, whose upper 16 result bits are known zero. Condition: the source is f32.

; count: <= 2
define i32 @zero_extended_bits(float %x) nounwind {
  %h = fptrunc float %x to half
  %b = bitcast half %h to i16
  %r = zext i16 %b to i32
  ret i32 %r
}

; count: <= 3
define void @uniform_stored(float inreg %x, ptr addrspace(1) %p) nounwind {
  %h = fptrunc float %x to half
  store half %h, ptr addrspace(1) %p, align 2
  ret void
}

; Going through f32 would round twice.
; count: <= 10
define void @double_source_illegal(double %x, ptr addrspace(1) %p) nounwind {
  %h = fptrunc double %x to half
  store half %h, ptr addrspace(1) %p, align 2
  ret void
}
