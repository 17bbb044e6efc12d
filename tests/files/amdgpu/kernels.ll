; Kernels with each kind of argument, input and memory.
@tile = internal addrspace(3) global [128 x i32] poison
@table = internal addrspace(4) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1]

; expect: ds_write_b32
; expect: s_barrier
; expect: ds_read_b32
define amdgpu_kernel void @reverse(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %item
  %value = load i32, ptr addrspace(1) %from
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %item
  store i32 %value, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = xor i32 %item, 71
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %swapped = load i32, ptr addrspace(3) %theirs
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %item
  store i32 %swapped, ptr addrspace(1) %to
  ret void
}

; expect: s_load_dword(x\d+)?
define amdgpu_kernel void @odd_arguments(i8 %a, ptr addrspace(1) noalias %out, i16 %b, <3 x float> %c, {i8, i64} %d,
                                         ptr addrspace(4) byref([3 x i32]) align 16 %e, ptr addrspace(3) noalias %f) {
  %wide = sext i8 %a to i16
  %sum = add i16 %wide, %b
  store volatile i16 %sum, ptr addrspace(1) %out
  store volatile <3 x float> %c, ptr addrspace(1) %out
  %long = extractvalue {i8, i64} %d, 1
  store i64 %long, ptr addrspace(3) %f
  %field = getelementptr i32, ptr addrspace(4) %e, i32 2
  %word = load i32, ptr addrspace(4) %field
  store volatile i32 %word, ptr addrspace(1) %out
  ret void
}

; expect: buffer_store_dword
; expect: s_getpc_b64
define amdgpu_kernel void @private_array(ptr addrspace(1) %out, i32 %n) {
  %array = alloca [300 x i32], addrspace(5)
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %group = call i32 @llvm.amdgcn.workgroup.id.z()
  %index = and i32 %group, 3
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %digit = load i32, ptr addrspace(4) %entry
  %low = and i32 %y, 255
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %low
  store volatile i32 %digit, ptr addrspace(5) %slot
  %back = load volatile i32, ptr addrspace(5) %slot
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %y
  store i32 %back, ptr addrspace(1) %to
  ret void
}

; expect: v_bfe_u32 v\d+, v31, 10, 10
define hidden i32 @row_plus(i32 %x, <32 x i32> %many) noinline {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %last = extractelement <32 x i32> %many, i32 31
  %sum = xor i32 %x, %y
  %all = mul i32 %sum, %last
  ret i32 %all
}

; expect: s_swappc_b64
define amdgpu_kernel void @calls(ptr addrspace(1) %out, i32 %n) {
  %many = insertelement <32 x i32> zeroinitializer, i32 %n, i32 31
  %value = call i32 @row_plus(i32 5, <32 x i32> %many)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; count: 1
define amdgpu_kernel void @nothing() #0 !reqd_work_group_size !0 {
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-y" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
!0 = !{i32 128, i32 1, i32 1}
