; Calls hand on only the inputs that the callee may read.

define hidden void @reads_no_inputs(ptr addrspace(5) byref([2 x i32]) %pair) #0 {
  ret void
}

define hidden void @may_read_any() {
  ret void
}

; reject: .*v31
define amdgpu_kernel void @passes_no_work_item(i32 %x) {
  %pair = alloca [2 x i32], addrspace(5)
  store i32 %x, ptr addrspace(5) %pair
  call void @reads_no_inputs(ptr addrspace(5) byref([2 x i32]) %pair)
  ret void
}

; expect: .*v31
; count: 1 s_(add_u32|or_b64) .*, 8
define amdgpu_kernel void @finds_implicit_arguments_once(i64 %unused) {
  call void @may_read_any()
  call void @may_read_any()
  ret void
}

; count: 2 buffer_load_dword
define i32 @sum_by_reference(ptr addrspace(5) byref([2 x i32]) %pair) {
  %second = getelementptr i32, ptr addrspace(5) %pair, i32 1
  %a = load i32, ptr addrspace(5) %pair
  %b = load i32, ptr addrspace(5) %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

; count: 2 buffer_store_dword v\d+, off, s\[0:3\], s32
define amdgpu_kernel void @passes_on_the_stack([33 x i32] %many) {
  call i32 @finds_on_the_stack([33 x i32] %many)
  ret void
}

; expect: buffer_load_dword v0, off, s\[0:3\], s32 offset:4
define hidden i32 @finds_on_the_stack([33 x i32] %many) {
  %last = extractvalue [33 x i32] %many, 32
  ret i32 %last
}

; The stack pointer counts the bytes of the whole wave, so it is no lane's address.
; expect: buffer_store_dword v\d+, off, s\[0:3\], s32 offset:4
define i32 @passes_from_a_function(i32 %x) {
  %many = insertvalue [33 x i32] zeroinitializer, i32 %x, 32
  %found = call i32 @finds_on_the_stack([33 x i32] %many)
  ret i32 %found
}

; reject: s_swappc_b64
define void @jumps() {
  tail call void @may_read_any()
  ret void
}

@sized_at_launch = external addrspace(3) global [0 x i32]
@sized_here = internal addrspace(3) global [3 x i32] poison

; expect: v_mov_b32_e32 v\d+, 12
define amdgpu_kernel void @follows_static_local_memory(i32 %x) {
  store volatile i32 %x, ptr addrspace(3) @sized_here
  store volatile i32 %x, ptr addrspace(3) @sized_at_launch
  ret void
}

attributes #0 = { "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
