; LLVM's vectorizer would take the two loads for neighbours, and merge them. The `or` keeps earlier passes from
; rewriting one address in terms of the other.
; count: 2 global_load_dwordx2
; reject: global_load_dwordx4
define void @two_strides(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %out, align 16
  %low = and i32 %x, 15
  %i = sub i32 %low, 8
  %half = getelementptr i16, ptr addrspace(1) %p, i32 %i
  %first = getelementptr inbounds i8, ptr addrspace(1) %half, i32 12
  %a = load <8 x i8>, ptr addrspace(1) %first, align 16
  %y = or i32 %x, 0
  %other = and i32 %y, 15
  %j = sub i32 %other, 8
  %word = getelementptr i32, ptr addrspace(1) %p, i32 %j
  %second = getelementptr inbounds i8, ptr addrspace(1) %word, i32 4
  %b = load <8 x i8>, ptr addrspace(1) %second, align 16
  %sum = xor <8 x i8> %a, %b
  store <8 x i8> %sum, ptr addrspace(1) %out, align 16
  ret void
}
