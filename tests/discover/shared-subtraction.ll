; One instruction gives both a difference and the flags.
; flags: -mtriple=aarch64-linux-gnu -mcpu=neoverse-n1
; without: sub-unless sub-if
define i64 @reduce(i64 %sum, i64 %modulus) {
  %small = icmp ult i64 %sum, %modulus
  %excess = select i1 %small, i64 0, i64 %modulus
  %reduced = sub i64 %sum, %excess
  ret i64 %reduced
}
