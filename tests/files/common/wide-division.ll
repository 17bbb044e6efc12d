; Divisions of integers that are too wide for the library. They need no optional rule.
; flags: --bisect=0
; compare-all:

define void @by_powers_of_two(ptr %p, ptr %q) {
  %x = load i128, ptr %p
  %a = udiv i128 %x, 18446744073709551616
  %b = sdiv i128 %x, 1024
  %c = sdiv i128 %x, -8589934592
  %d = srem i128 %x, 64
  %e = urem i128 %x, 4096
  %ab = add i128 %a, %b
  %cd = xor i128 %c, %d
  %cde = sub i128 %cd, %e
  store i128 %ab, ptr %p
  store i128 %cde, ptr %q
  ret void
}

define void @four_doublewords(ptr %p) {
  %x = load i256, ptr %p
  %q = sdiv i256 %x, 4294967296
  store i256 %q, ptr %p
  ret void
}

; The amount is taken modulo the width.
define void @odd_funnel(ptr %p, ptr %q) {
  %x = load i160, ptr %p
  %y = load i160, ptr %q
  %r = call i160 @llvm.fshr(i160 %x, i160 %y, i160 244)
  store i160 %r, ptr %p
  ret void
}
