; Checksums, ciphers, hashes, and float operations across lanes.
; flags: -mattr=+crc,+aes,+sha2
; compare-all:

define i32 @checksums(i32 %sum, i32 %x, i64 %y) {
  %a = call i32 @llvm.aarch64.crc32b(i32 %sum, i32 %x)
  %b = call i32 @llvm.aarch64.crc32ch(i32 %a, i32 %x)
  %c = call i32 @llvm.aarch64.crc32w(i32 %b, i32 %x)
  %d = call i32 @llvm.aarch64.crc32cx(i32 %c, i64 %y)
  ret i32 %d
}

define <16 x i8> @cipher_rounds(<16 x i8> %state, <16 x i8> %key, i64 %x, i64 %y) {
  %a = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> %state, <16 x i8> %key)
  %b = call <16 x i8> @llvm.aarch64.crypto.aesmc(<16 x i8> %a)
  %product = call <16 x i8> @llvm.aarch64.neon.pmull64(i64 %x, i64 %y)
  %c = call <16 x i8> @llvm.aarch64.crypto.aesd(<16 x i8> %b, <16 x i8> %product)
  %d = call <16 x i8> @llvm.aarch64.crypto.aesimc(<16 x i8> %c)
  ret <16 x i8> %d
}

define <4 x i32> @hash_rounds(<4 x i32> %x, <4 x i32> %y, <4 x i32> %words) {
  %a = call <4 x i32> @llvm.aarch64.crypto.sha256h(<4 x i32> %x, <4 x i32> %y, <4 x i32> %words)
  %b = call <4 x i32> @llvm.aarch64.crypto.sha256h2(<4 x i32> %y, <4 x i32> %x, <4 x i32> %words)
  %c = call <4 x i32> @llvm.aarch64.crypto.sha256su0(<4 x i32> %a, <4 x i32> %b)
  %d = call <4 x i32> @llvm.aarch64.crypto.sha256su1(<4 x i32> %c, <4 x i32> %x, <4 x i32> %y)
  ret <4 x i32> %d
}

define float @sum_and_largest(<4 x float> %a, <4 x float> %b) {
  %sum = call float @llvm.aarch64.neon.faddv.f32.v4f32(<4 x float> %a)
  %least = call <4 x float> @llvm.aarch64.neon.fminp.v4f32(<4 x float> %a, <4 x float> %b)
  %largest = call float @llvm.aarch64.neon.fmaxv.f32.v4f32(<4 x float> %least)
  %r = fsub float %sum, %largest
  ret float %r
}
