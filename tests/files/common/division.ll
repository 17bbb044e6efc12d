; Division by constants, at each width and for each kind of reciprocal.
; compare-all:

define i8 @udiv_i8_by_7(i8 %x) nounwind {
  %r = udiv i8 %x, 7
  ret i8 %r
}

define i8 @sdiv_i8_by_minus_7(i8 %x) nounwind {
  %r = sdiv i8 %x, -7
  ret i8 %r
}

define i16 @urem_i16_by_100(i16 %x) nounwind {
  %r = urem i16 %x, 100
  ret i16 %r
}

define i16 @srem_i16_by_10(i16 %x) nounwind {
  %r = srem i16 %x, 10
  ret i16 %r
}

define i32 @udiv_i32_by_3(i32 %x) nounwind {
  %r = udiv i32 %x, 3
  ret i32 %r
}

define i32 @udiv_i32_by_7(i32 %x) nounwind {
  %r = udiv i32 %x, 7
  ret i32 %r
}

define i32 @udiv_i32_by_14(i32 %x) nounwind {
  %r = udiv i32 %x, 14
  ret i32 %r
}

define i32 @udiv_i32_by_minus_5(i32 %x) nounwind {
  %r = udiv i32 %x, -5
  ret i32 %r
}

; reject(aarch64): [su]div|bl
define i32 @sdiv_i32_by_2(i32 %x) nounwind {
  %r = sdiv i32 %x, 2
  ret i32 %r
}

define i32 @sdiv_i32_by_3(i32 %x) nounwind {
  %r = sdiv i32 %x, 3
  ret i32 %r
}

define i32 @sdiv_i32_by_7(i32 %x) nounwind {
  %r = sdiv i32 %x, 7
  ret i32 %r
}

; reject(aarch64): [su]div|bl
define i32 @sdiv_i32_by_minus_8(i32 %x) nounwind {
  %r = sdiv i32 %x, -8
  ret i32 %r
}

define i32 @sdiv_i32_by_minus_7(i32 %x) nounwind {
  %r = sdiv i32 %x, -7
  ret i32 %r
}

; reject(aarch64): [su]div|bl
define i32 @sdiv_i32_by_minus_2147483648(i32 %x) nounwind {
  %r = sdiv i32 %x, -2147483648
  ret i32 %r
}

define i32 @srem_i32_by_8(i32 %x) nounwind {
  %r = srem i32 %x, 8
  ret i32 %r
}

define i32 @srem_i32_by_minus_8(i32 %x) nounwind {
  %r = srem i32 %x, -8
  ret i32 %r
}

define i32 @srem_i32_by_1000(i32 %x) nounwind {
  %r = srem i32 %x, 1000
  ret i32 %r
}

define i64 @udiv_i64_by_7(i64 %x) nounwind {
  %r = udiv i64 %x, 7
  ret i64 %r
}

define i64 @udiv_i64_by_10(i64 %x) nounwind {
  %r = udiv i64 %x, 10
  ret i64 %r
}

define i64 @udiv_i64_by_1000000007(i64 %x) nounwind {
  %r = udiv i64 %x, 1000000007
  ret i64 %r
}

define i64 @sdiv_i64_by_15(i64 %x) nounwind {
  %r = sdiv i64 %x, 15
  ret i64 %r
}

define i64 @sdiv_i64_by_minus_3(i64 %x) nounwind {
  %r = sdiv i64 %x, -3
  ret i64 %r
}

; reject(aarch64): [su]div|bl
define i64 @sdiv_i64_by_4096(i64 %x) nounwind {
  %r = sdiv i64 %x, 4096
  ret i64 %r
}

define i64 @urem_i64_by_10(i64 %x) nounwind {
  %r = urem i64 %x, 10
  ret i64 %r
}

; run: multiple_of_six(0xfffffffc) == true
; run: multiple_of_six(0xffffffff) == false
define i1 @multiple_of_six(i32 %x) nounwind {
  %rest = urem i32 %x, 6
  %r = icmp eq i32 %rest, 0
  ret i1 %r
}

; run: signed_multiple_of_twelve(-2147483640) == true
; run: signed_multiple_of_twelve(-2147483648) == false
define i1 @signed_multiple_of_twelve(i32 %x) nounwind {
  %rest = srem i32 %x, 12
  %r = icmp eq i32 %rest, 0
  ret i1 %r
}

; reject(aarch64): sdiv|smulh
; run: exact_records(-240) == -10
; compare: no
define i64 @exact_records(i64 %bytes) nounwind {
  %r = sdiv exact i64 %bytes, 24
  ret i64 %r
}

; The remainder must not be derived from the exact quotient.
; run: records_or_leftover(50) == 2
; run: records_or_leftover(53) == 5
; run: records_or_leftover(72) == 3
; compare: no
define i32 @records_or_leftover(i32 %bytes) nounwind {
  %left = urem i32 %bytes, 24
  %count = udiv exact i32 %bytes, 24
  %whole = icmp eq i32 %left, 0
  %r = select i1 %whole, i32 %count, i32 %left
  ret i32 %r
}

; count(aarch64): 1 udiv
; compare: %b in 1..1000
define i32 @quotient_and_remainder(i32 %a, i32 %b) nounwind {
  %q = udiv i32 %a, %b
  %m = urem i32 %a, %b
  %r = xor i32 %q, %m
  ret i32 %r
}

; count(aarch64): 2
define i32 @non_negative_eighth(i32 %x) nounwind {
  %half = lshr i32 %x, 1
  %r = sdiv i32 %half, 8
  ret i32 %r
}

; run: any_eighth(-15) == -1
define i32 @any_eighth(i32 %x) nounwind {
  %r = sdiv i32 %x, 8
  ret i32 %r
}
