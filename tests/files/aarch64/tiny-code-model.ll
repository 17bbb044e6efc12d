; flags: -code-model=tiny

@counter = internal global i32 0

; expect: adr x\d+, counter
; reject: adrp
define ptr @address() {
  ret ptr @counter
}
