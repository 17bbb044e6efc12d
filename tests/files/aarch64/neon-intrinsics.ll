; flags: -mattr=+v8.6a,+fullfp16,+fp16fml,+sha2,+sha3,+sm4
; compare-all:

; expect: sqshl
define i32 @sqshl_i32(i32 %a, i32 %b) {
  %r = call i32 @llvm.aarch64.neon.sqshl(i32 %a, i32 %b)
  ret i32 %r
}

; expect: uqrshl
define i64 @uqrshl_i64(i64 %a, i64 %b) {
  %r = call i64 @llvm.aarch64.neon.uqrshl(i64 %a, i64 %b)
  ret i64 %r
}

; expect: srshr
define i64 @srshl_i64(i64 %a) {
  %r = call i64 @llvm.aarch64.neon.srshl(i64 %a, i64 -7)
  ret i64 %r
}

; expect: ushl
define i64 @ushl_i64(i64 %a, i64 %b) {
  %r = call i64 @llvm.aarch64.neon.ushl(i64 %a, i64 %b)
  ret i64 %r
}

; expect: sqshlu
define i64 @sqshlu_i64(i64 %a) {
  %r = call i64 @llvm.aarch64.neon.sqshlu(i64 %a, i64 9)
  ret i64 %r
}

; expect: sqrshrun
define i32 @sqrshrun_i32(i64 %a) {
  %r = call i32 @llvm.aarch64.neon.sqrshrun(i64 %a, i32 5)
  ret i32 %r
}

; expect: uqxtn
define i32 @scalar_uqxtn_i32(i64 %a) {
  %r = call i32 @llvm.aarch64.neon.scalar.uqxtn(i64 %a)
  ret i32 %r
}

; expect: sqdmull
define i64 @sqdmulls_scalar_i64(i32 %a, i32 %b) {
  %r = call i64 @llvm.aarch64.neon.sqdmulls.scalar(i32 %a, i32 %b)
  ret i64 %r
}

; expect: sqrdmulh
define i32 @sqrdmulh_i32(i32 %a, i32 %b) {
  %r = call i32 @llvm.aarch64.neon.sqrdmulh(i32 %a, i32 %b)
  ret i32 %r
}

define i64 @sqabs_i64(i64 %a) {
  %r = call i64 @llvm.aarch64.neon.sqabs(i64 %a)
  ret i64 %r
}

define <1 x i64> @vsri_v1i64(<1 x i64> %a, <1 x i64> %b) {
  %r = call <1 x i64> @llvm.aarch64.neon.vsri(<1 x i64> %a, <1 x i64> %b, i32 64)
  ret <1 x i64> %r
}

define <1 x i64> @saddlp_v1i64(<2 x i32> %a) {
  %r = call <1 x i64> @llvm.aarch64.neon.saddlp(<2 x i32> %a)
  ret <1 x i64> %r
}

define i32 @facgt_i32(half %a, half %b) {
  %r = call i32 @llvm.aarch64.neon.facgt(half %a, half %b)
  ret i32 %r
}

; expect: frecpe
define half @frecpe_f16(half %a) {
  %r = call half @llvm.aarch64.neon.frecpe(half %a)
  ret half %r
}

; expect: frsqrts
define double @frsqrts_f64(double %a, double %b) {
  %r = call double @llvm.aarch64.neon.frsqrts(double %a, double %b)
  ret double %r
}

; expect: frecpx
define float @frecpx_f32(float %a) {
  %r = call float @llvm.aarch64.neon.frecpx(float %a)
  ret float %r
}

; expect: fmulx
define float @fmulx_f32(float %a, float %b) {
  %r = call float @llvm.aarch64.neon.fmulx(float %a, float %b)
  ret float %r
}

; expect: fmulx
define <8 x half> @fmulx_v8f16(<8 x half> %a, <8 x half> %b) {
  %r = call <8 x half> @llvm.aarch64.neon.fmulx(<8 x half> %a, <8 x half> %b)
  ret <8 x half> %r
}

; expect: fcvtxn
define <2 x float> @fcvtxn_v2f32(<2 x double> %a) {
  %r = call <2 x float> @llvm.aarch64.neon.fcvtxn(<2 x double> %a)
  ret <2 x float> %r
}

; expect: suqadd
define <16 x i8> @suqadd_v16i8(<16 x i8> %a, <16 x i8> %b) {
  %r = call <16 x i8> @llvm.aarch64.neon.suqadd(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %r
}

; expect: usqadd
define i64 @usqadd_i64(i64 %a, i64 %b) {
  %r = call i64 @llvm.aarch64.neon.usqadd(i64 %a, i64 %b)
  ret i64 %r
}

; expect: sqrdmlsh
define <4 x i16> @sqrdmlsh_v4i16(<4 x i16> %a, <4 x i16> %b, <4 x i16> %c) {
  %r = call <4 x i16> @llvm.aarch64.neon.sqrdmlsh(<4 x i16> %a, <4 x i16> %b, <4 x i16> %c)
  ret <4 x i16> %r
}

; expect: urecpe
define <2 x i32> @urecpe_v2i32(<2 x i32> %a) {
  %r = call <2 x i32> @llvm.aarch64.neon.urecpe(<2 x i32> %a)
  ret <2 x i32> %r
}

; expect: ursqrte
define <4 x i32> @ursqrte_v4i32(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.aarch64.neon.ursqrte(<4 x i32> %a)
  ret <4 x i32> %r
}

; expect: fcvtzs .*#16
define <8 x i16> @vcvtfp2fxs_v8i16(<8 x half> %a) {
  %r = call <8 x i16> @llvm.aarch64.neon.vcvtfp2fxs(<8 x half> %a, i32 16)
  ret <8 x i16> %r
}

; expect: ucvtf .*#3
define <4 x half> @vcvtfxu2fp_v4f16(<4 x i16> %a) {
  %r = call <4 x half> @llvm.aarch64.neon.vcvtfxu2fp(<4 x i16> %a, i32 3)
  ret <4 x half> %r
}

define half @vcvtfxs2fp_f16(i64 %a) {
  %r = call half @llvm.aarch64.neon.vcvtfxs2fp(i64 %a, i32 16)
  ret half %r
}

define i32 @vcvtfp2fxu_i32(half %a) {
  %r = call i32 @llvm.aarch64.neon.vcvtfp2fxu(half %a, i32 16)
  ret i32 %r
}

define half @fmaxv_f16(<8 x half> %a) {
  %r = call half @llvm.aarch64.neon.fmaxv(<8 x half> %a)
  ret half %r
}

; expect: frint32x
define <4 x float> @frint32x_v4f32(<4 x float> %a) {
  %r = call <4 x float> @llvm.aarch64.neon.frint32x(<4 x float> %a)
  ret <4 x float> %r
}

; expect: frint64z
define <2 x double> @frint64z_v2f64(<2 x double> %a) {
  %r = call <2 x double> @llvm.aarch64.neon.frint64z(<2 x double> %a)
  ret <2 x double> %r
}

; expect: fcadd .*#90
define <4 x float> @vcadd_rot90_v4f32(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.aarch64.neon.vcadd.rot90(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

; expect: fcadd .*#270
define <4 x half> @vcadd_rot270_v4f16(<4 x half> %a, <4 x half> %b) {
  %r = call <4 x half> @llvm.aarch64.neon.vcadd.rot270(<4 x half> %a, <4 x half> %b)
  ret <4 x half> %r
}

; expect: fcmla .*#180
define <2 x double> @vcmla_rot180_v2f64(<2 x double> %a, <2 x double> %b, <2 x double> %c) {
  %r = call <2 x double> @llvm.aarch64.neon.vcmla.rot180(<2 x double> %a, <2 x double> %b, <2 x double> %c)
  ret <2 x double> %r
}

; expect: fcmla .*#270
define <2 x float> @vcmla_rot270_v2f32(<2 x float> %a, <2 x float> %b, <2 x float> %c) {
  %r = call <2 x float> @llvm.aarch64.neon.vcmla.rot270(<2 x float> %a, <2 x float> %b, <2 x float> %c)
  ret <2 x float> %r
}

; expect: fmlal2
define <2 x float> @fmlal2_v2f32(<2 x float> %a, <4 x half> %b, <4 x half> %c) {
  %r = call <2 x float> @llvm.aarch64.neon.fmlal2(<2 x float> %a, <4 x half> %b, <4 x half> %c)
  ret <2 x float> %r
}

; expect: fmlsl
define <4 x float> @fmlsl_v4f32(<4 x float> %a, <8 x half> %b, <8 x half> %c) {
  %r = call <4 x float> @llvm.aarch64.neon.fmlsl(<4 x float> %a, <8 x half> %b, <8 x half> %c)
  ret <4 x float> %r
}

; expect: usdot
define <2 x i32> @usdot_v2i32(<2 x i32> %a, <8 x i8> %b, <8 x i8> %c) {
  %r = call <2 x i32> @llvm.aarch64.neon.usdot(<2 x i32> %a, <8 x i8> %b, <8 x i8> %c)
  ret <2 x i32> %r
}

; expect: usmmla
define <4 x i32> @usmmla_v4i32(<4 x i32> %a, <16 x i8> %b, <16 x i8> %c) {
  %r = call <4 x i32> @llvm.aarch64.neon.usmmla(<4 x i32> %a, <16 x i8> %b, <16 x i8> %c)
  ret <4 x i32> %r
}

; expect: sha1c
define <4 x i32> @sha1c_v4i32(<4 x i32> %a, i32 %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.aarch64.crypto.sha1c(<4 x i32> %a, i32 %b, <4 x i32> %c)
  ret <4 x i32> %r
}

; expect: sha1h
define i32 @sha1h_i32(i32 %a) {
  %r = call i32 @llvm.aarch64.crypto.sha1h(i32 %a)
  ret i32 %r
}

; expect: sha1su1
define <4 x i32> @sha1su1_v4i32(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.aarch64.crypto.sha1su1(<4 x i32> %a, <4 x i32> %b)
  ret <4 x i32> %r
}

; expect: sha512h2
define <2 x i64> @sha512h2_v2i64(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c) {
  %r = call <2 x i64> @llvm.aarch64.crypto.sha512h2(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c)
  ret <2 x i64> %r
}

; expect: sm3ss1
define <4 x i32> @sm3ss1_v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.aarch64.crypto.sm3ss1(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c)
  ret <4 x i32> %r
}

; expect: sm3tt2b
define <4 x i32> @sm3tt2b_v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.aarch64.crypto.sm3tt2b(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, i64 3)
  ret <4 x i32> %r
}

; expect: sm4ekey
define <4 x i32> @sm4ekey_v4i32(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.aarch64.crypto.sm4ekey(<4 x i32> %a, <4 x i32> %b)
  ret <4 x i32> %r
}

; expect: bcax
define <8 x i16> @bcaxu_v8i16(<8 x i16> %a, <8 x i16> %b, <8 x i16> %c) {
  %r = call <8 x i16> @llvm.aarch64.crypto.bcaxu(<8 x i16> %a, <8 x i16> %b, <8 x i16> %c)
  ret <8 x i16> %r
}

; expect: rax1
define <2 x i64> @rax1_v2i64(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.aarch64.crypto.rax1(<2 x i64> %a, <2 x i64> %b)
  ret <2 x i64> %r
}

; expect: xar
define <2 x i64> @xar_v2i64(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.aarch64.crypto.xar(<2 x i64> %a, <2 x i64> %b, i64 10)
  ret <2 x i64> %r
}

; expect: ld3 .*\[5\],
; expect: st3 .*\[2\],
; reject: ld1|st1|ldr|str
define void @one_structure(ptr %p, ptr %q, <8 x i8> %a, <8 x i8> %b, <8 x i8> %c) {
  %all = call {<8 x i8>, <8 x i8>, <8 x i8>} @llvm.aarch64.neon.ld3lane(<8 x i8> %a, <8 x i8> %b, <8 x i8> %c, i64 5, ptr %p)
  %x = extractvalue {<8 x i8>, <8 x i8>, <8 x i8>} %all, 0
  %y = extractvalue {<8 x i8>, <8 x i8>, <8 x i8>} %all, 1
  %z = extractvalue {<8 x i8>, <8 x i8>, <8 x i8>} %all, 2
  %product = mul <8 x i8> %x, %y
  %twisted = call <8 x i8> @llvm.aarch64.neon.addp(<8 x i8> %product, <8 x i8> %z)
  call void @llvm.aarch64.neon.st3lane(<8 x i8> %twisted, <8 x i8> %a, <8 x i8> %c, i64 2, ptr %q)
  ret void
}

; expect: ld2r
define <4 x i32> @structure_everywhere(ptr %p, <4 x i32> %a) {
  %both = call {<4 x i32>, <4 x i32>} @llvm.aarch64.neon.ld2r(ptr %p)
  %x = extractvalue {<4 x i32>, <4 x i32>} %both, 0
  %y = extractvalue {<4 x i32>, <4 x i32>} %both, 1
  %sum = add <4 x i32> %a, %x
  %r = xor <4 x i32> %sum, %y
  ret <4 x i32> %r
}

define void @structures_of_one_lane(ptr %p, ptr %q) {
  %both = call {<1 x i64>, <1 x i64>} @llvm.aarch64.neon.ld2(ptr %p)
  %x = extractvalue {<1 x i64>, <1 x i64>} %both, 0
  %y = extractvalue {<1 x i64>, <1 x i64>} %both, 1
  call void @llvm.aarch64.neon.st3(<1 x i64> %y, <1 x i64> %x, <1 x i64> %y, ptr %q)
  ret void
}

; expect: zip2 v\d+.2s
; count: 2
define <4 x i16> @upper_pairs(<4 x i16> %a, <4 x i16> %b) {
  %r = shufflevector <4 x i16> %a, <4 x i16> %b, <4 x i32> <i32 2, i32 3, i32 6, i32 7>
  ret <4 x i16> %r
}

define void @output_through_an_address(ptr %p, <16 x i8> %a) {
  call void asm "cnt $0.16b, $1.16b", "=*X,w"(ptr elementtype(<16 x i8>) %p, <16 x i8> %a)
  ret void
}
