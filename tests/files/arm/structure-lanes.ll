; One structure, to or from a lane of several registers.

; count: 1 vld4.8 .*\[5\]
; count: 1 vst3.8 .*\[2\]
; compare:
define <8 x i8> @bytes(ptr %from, ptr %to, <8 x i8> %a, <8 x i8> %b, <8 x i8> %c, <8 x i8> %d) {
  %all = call {<8 x i8>, <8 x i8>, <8 x i8>, <8 x i8>} @llvm.arm.neon.vld4lane(ptr %from, <8 x i8> %a, <8 x i8> %b, <8 x i8> %c, <8 x i8> %d, i32 5, i32 1)
  %w = extractvalue {<8 x i8>, <8 x i8>, <8 x i8>, <8 x i8>} %all, 0
  %x = extractvalue {<8 x i8>, <8 x i8>, <8 x i8>, <8 x i8>} %all, 1
  %y = extractvalue {<8 x i8>, <8 x i8>, <8 x i8>, <8 x i8>} %all, 2
  %z = extractvalue {<8 x i8>, <8 x i8>, <8 x i8>, <8 x i8>} %all, 3
  %wx = add <8 x i8> %w, %x
  %xy = sub <8 x i8> %x, %y
  %yz = xor <8 x i8> %y, %z
  call void @llvm.arm.neon.vst3lane(ptr %to, <8 x i8> %wx, <8 x i8> %xy, <8 x i8> %yz, i32 2, i32 1)
  %sum = add <8 x i8> %wx, %yz
  ret <8 x i8> %sum
}
