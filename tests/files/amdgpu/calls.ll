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
; count: 1 s_add_u32 .*, 8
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

attributes #0 = { "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
