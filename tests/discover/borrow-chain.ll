; A condition as an input, and as a result.
; flags: -mtriple=aarch64-linux-gnu -mcpu=neoverse-n1
; without: below-or-tied
define i64 @precedes(i64 %low, i64 %high, i64 %other_low, i64 %other_high, i64 %a, i64 %b, i64 %c, i64 %d) {
  %first = icmp ult i64 %low, %other_low
  %second = icmp ult i64 %high, %other_high
  %tied = icmp eq i64 %high, %other_high
  %carried = and i1 %tied, %first
  %below = or i1 %second, %carried
  %third = icmp ult i64 %a, %b
  %tied_again = icmp eq i64 %a, %b
  %carried_again = and i1 %tied_again, %below
  %less = or i1 %third, %carried_again
  %chosen = select i1 %less, i64 %c, i64 %d
  ret i64 %chosen
}
