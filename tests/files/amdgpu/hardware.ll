; What the hardware or its runtime forbids.

; A flat access picks its memory by the base alone, which only `inbounds` keeps in the same object.
; reject: .*offset:
define i32 @flat_offset_may_leave_object(ptr %base) {
  %place = getelementptr nuw i8, ptr %base, i64 16
  %x = load i32, ptr %place
  ret i32 %x
}

; reject: .*offset:
define void @flat_sum_may_leave_object(i64 %base) {
  %sum = add nuw i64 %base, 16
  %place = inttoptr i64 %sum to ptr
  store i32 1, ptr %place
  ret void
}

; The mask leaves no room on the constant bus for a part of a scalar register.
; reject: v_cndmask_b32_sdwa .*\bs\d
define i32 @choice_of_uniform_bytes(i32 %id, i32 inreg %x, i32 inreg %y) {
  %x8 = lshr i32 %x, 8
  %a = and i32 %x8, 255
  %y8 = lshr i32 %y, 8
  %b = and i32 %y8, 255
  %early = icmp ult i32 %id, 9
  %chosen = select i1 %early, i32 %a, i32 %b
  ret i32 %chosen
}

; reject: v_cndmask_b32_sdwa .*\bs\d
define float @choice_of_uniform_half(i32 %id, i32 inreg %x, float %other) {
  %upper = lshr i32 %x, 16
  %a = bitcast i32 %upper to float
  %early = icmp ult i32 %id, 9
  %chosen = select i1 %early, float %a, float %other
  ret float %chosen
}

; expect: s_trap 2
define void @trap() {
  call void @llvm.trap()
  ret void
}

; fallback: trap
; reject: s_trap
define void @trap_without_handler() "target-features"="-trap-handler" {
  call void @llvm.trap()
  ret void
}

; A load that is replayed must still find its address.
; reject: s_load_dwordx2 (s\[\d+:\d+\]), \1
define amdgpu_kernel void @replayed_load(ptr addrspace(4) %from) "target-features"="+xnack" {
  %x = load i64, ptr addrspace(4) %from, align 4
  store i64 %x, ptr addrspace(3) null
  ret void
}
