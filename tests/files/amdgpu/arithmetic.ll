; Long division, conversions, math and packed halves.

; reject: s_swappc_b64
define i64 @long_quotient(i64 %a, i64 %b) {
  %divisor = or i64 %b, 1
  %quotient = udiv i64 %a, %divisor
  ret i64 %quotient
}

; expect: v_div_fixup_f32
define float @quotient(float %a, float %b) {
  %quotient = fdiv float %a, %b
  ret float %quotient
}

; count: 2 s_setreg_imm32_b32
define float @flushed_quotient(float %a, float %b) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %quotient = fdiv float %a, %b
  ret float %quotient
}

; expect: v_div_fixup_f64
; expect: v_rsq_f64_e32
define double @root_of_quotient(double %a, double %b) {
  %quotient = fdiv double %a, %b
  %root = call double @llvm.sqrt(double %quotient)
  ret double %root
}

; expect: v_sqrt_f32_e32
define float @root(float %a) {
  %root = call float @llvm.sqrt(float %a)
  ret float %root
}

; expect: v_cvt_f32_u32_e32
define float @long_to_float(i64 %a) {
  %number = sitofp i64 %a to float
  ret float %number
}

; expect: v_cvt_u32_f64_e32
define i64 @double_to_long(double %a) {
  %whole = call i64 @llvm.fptosi.sat(double %a)
  ret i64 %whole
}

; count: 2 v_pk_fma_f16
; count: 3
define <4 x half> @packed_halves(<4 x half> %a, <4 x half> %b, <4 x half> %c) {
  %negated = fneg <4 x half> %c
  %fused = call <4 x half> @llvm.fma(<4 x half> %a, <4 x half> %b, <4 x half> %negated)
  ret <4 x half> %fused
}

; count: 1 v_pk_mad_u16
define <2 x i16> @packed_integers(<2 x i16> %a, <2 x i16> %b, <2 x i16> %c) {
  %product = mul <2 x i16> %a, %b
  %sum = add <2 x i16> %product, %c
  ret <2 x i16> %sum
}

; The constant bus carries only one of the three scalars; the scalar unit adds the others.
; count: <= 1 v_mov_b32_e32
; count: <= 4
define i32 @three_scalars(i32 %x, i32 inreg %a, i32 inreg %b, i32 inreg %c) {
  %first = add i32 %x, %a
  %second = add i32 %first, %b
  %third = add i32 %second, %c
  ret i32 %third
}

; expect: v_med3_i32 v0, v0, -5, 60
define i32 @clamped(i32 %x) {
  %low = call i32 @llvm.smax(i32 %x, i32 -5)
  %both = call i32 @llvm.smin(i32 %low, i32 60)
  ret i32 %both
}

; count: 2 v_(log|exp)_f32_e32
define half @half_logarithm_of_power(half %x) {
  %power = call half @llvm.exp2(half %x)
  %logarithm = call half @llvm.log2(half %power)
  ret half %logarithm
}

; reject: s_and_b64
define i64 @all_active_lanes() {
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  ret i64 %lanes
}

; count: <= 16
define i64 @float_to_long(float %x) {
  %whole = fptosi float %x to i64
  ret i64 %whole
}

; count: 1 s_ff1_i32_b64
; reject: s_cselect_b32
define i32 @lowest_of_doubleword(i64 inreg %set) {
  %count = call i64 @llvm.cttz(i64 %set, i1 true)
  %word = trunc i64 %count to i32
  ret i32 %word
}

; count: 1 s_flbit_i32_b64
; reject: s_cselect_b32
define i32 @leading_zeros_of_doubleword(i64 inreg %set) {
  %count = call i64 @llvm.ctlz(i64 %set, i1 false)
  %word = trunc i64 %count to i32
  ret i32 %word
}

; count: 1 v_mad_u64_u32
; reject: v_mul_hi_u32|v_addc_co_u32.*
define <2 x i32> @step_of_long_product(i32 %a, i32 %b, i32 %carried) {
  %low = mul i32 %a, %b
  %wide.a = zext i32 %a to i64
  %wide.b = zext i32 %b to i64
  %wide = mul i64 %wide.a, %wide.b
  %shifted = lshr i64 %wide, 32
  %high = trunc i64 %shifted to i32
  %sum = add i32 %low, %carried
  %wrapped = icmp ult i32 %sum, %carried
  %bit = zext i1 %wrapped to i32
  %next = add i32 %high, %bit
  %first = insertelement <2 x i32> poison, i32 %sum, i32 0
  %both = insertelement <2 x i32> %first, i32 %next, i32 1
  ret <2 x i32> %both
}

; expect: global_store_byte_d16_hi
; count: 1 buffer_store_dword
; reject: v_lshrrev_b32.*|buffer_store_byte
define void @upper_byte_and_unaligned_word(i32 %x, ptr addrspace(1) %byte, ptr addrspace(5) %word) {
  %upper = lshr i32 %x, 16
  %cut = trunc i32 %upper to i8
  store i8 %cut, ptr addrspace(1) %byte
  store i32 %x, ptr addrspace(5) %word, align 1
  ret void
}

; count: 2 v_fma_f64
define double @polynomial_of_doubles(double %x) {
  %first = call double @llvm.fma(double %x, double 0x3F0951665D321061, double 0x3F51E5F887A62135)
  %second = call double @llvm.fma(double %x, double %first, double 0xBFAC28D390C29690)
  ret double %second
}

; count: 2
define half @root_of_half(half %x) {
  %root = call half @llvm.sqrt(half %x)
  ret half %root
}

; count: 4
define i64 @half_to_long(half %x) {
  %whole = fptosi half %x to i64
  ret i64 %whole
}

; count: 1 v_xor_b32_e32
; count: 5
define void @logic_on_four_bytes(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load <4 x i8>, ptr addrspace(1) %p
  %b = load <4 x i8>, ptr addrspace(1) %q
  %mixed = xor <4 x i8> %a, %b
  store <4 x i8> %mixed, ptr addrspace(1) %p
  ret void
}

; clang marks calls in OpenCL so.
; count: 2 v_ldexp_f32
define <2 x float> @convergent_call_on_lanes(<2 x float> %x, <2 x i32> %n) {
  %scaled = call <2 x float> @llvm.ldexp(<2 x float> %x, <2 x i32> %n) convergent
  ret <2 x float> %scaled
}

; The amount has many equal masks, and the shift's instruction needs one in particular.
define <4 x i16> @rotate_by_itself_then_shift(ptr inreg %q, <4 x i16> %a0) {
entry:
  %v1 = trunc <4 x i16> %a0 to <4 x i8>
  %v2 = call <4 x i8> @llvm.fshr.v4i8(<4 x i8> %v1, <4 x i8> %v1, <4 x i8> %v1)
  %v3 = sext <4 x i8> %v1 to <4 x i16>
  %v4 = sext <4 x i8> %v2 to <4 x i16>
  %v5 = add <4 x i16> %v3, %v4
  %v6 = lshr <4 x i16> %v5, splat (i16 1)
  %v7 = trunc <4 x i16> %v6 to <4 x i8>
  %v8 = and <4 x i8> %v2, splat (i8 7)
  %v9 = ashr <4 x i8> %v7, %v8
  %v10 = or <4 x i8> %v9, %v9
  %v12 = add <4 x i16> %a0, splat (i16 -1)
  %v15 = getelementptr inbounds i8, ptr %q, i32 80
  store <4 x i8> %v10, ptr %v15, align 1
  ret <4 x i16> %v12
}

; llc's passes make these of a phi of many bytes.
; count: <= 4
define <4 x i32> @subvectors(<4 x i32> %x) {
  %high = call <2 x i32> @llvm.vector.extract(<4 x i32> %x, i64 2)
  %r = call <4 x i32> @llvm.vector.insert(<4 x i32> %x, <2 x i32> %high, i64 0)
  ret <4 x i32> %r
}
