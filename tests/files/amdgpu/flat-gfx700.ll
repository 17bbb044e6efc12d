; Before gfx9, a flat access that may reach private memory moves one word at a time.
; flags: -mcpu=gfx700

; count: 4 flat_load_dword
; count: 4 flat_store_dword
define void @copy(ptr %to, ptr %from) {
  %x = load <4 x i32>, ptr %from, align 16
  store <4 x i32> %x, ptr %to, align 16
  ret void
}

; count: 1 flat_load_dwordx4
define <4 x i32> @global_stays_whole(ptr addrspace(1) %from) {
  %x = load <4 x i32>, ptr addrspace(1) %from, align 16
  ret <4 x i32> %x
}

; count: 1 flat_load_dwordx2
define i64 @atomic_stays_whole(ptr %from) {
  %x = load atomic i64, ptr %from monotonic, align 8
  ret i64 %x
}
