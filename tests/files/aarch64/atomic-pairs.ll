; Atomic accesses of 16 bytes: by exclusive pairs, through the library, and with LSE and LSE2.

; compare:
define i128 @load_pair_exclusively(ptr %p) #0 {
  %r = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %r
}

; compare:
define void @store_pair_exclusively(ptr %p, i128 %x) #0 {
  store atomic i128 %x, ptr %p release, align 16
  ret void
}

; compare:
define i128 @add_to_pair_exclusively(ptr %p, i128 %x) #0 {
  %r = atomicrmw add ptr %p, i128 %x acq_rel
  ret i128 %r
}

; compare:
define i1 @exchange_pair_exclusively(ptr %p, ptr %q, i128 %new) #0 {
  %old = load i128, ptr %q
  %both = cmpxchg ptr %p, i128 %old, i128 %new acquire acquire
  %done = extractvalue {i128, i1} %both, 1
  ret i1 %done
}

attributes #0 = { "target-features"="+neon" }

; expect: bl __aarch64_cas16_acq_rel
; compare:
define i1 @exchange_pair_by_library(ptr %p, ptr %q, i128 %new) #1 {
  %old = load i128, ptr %q
  %both = cmpxchg ptr %p, i128 %old, i128 %new acquire acquire
  %done = extractvalue {i128, i1} %both, 1
  ret i1 %done
}

attributes #1 = { "target-features"="+outline-atomics" }

; expect: ldp
; compare:
define i128 @load_pair_with_lse(ptr %p) #2 {
  %r = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %r
}

; compare:
define void @store_pair_with_lse(ptr %p, i128 %x) #2 {
  store atomic i128 %x, ptr %p release, align 16
  ret void
}

; compare:
define i128 @add_to_pair_with_lse(ptr %p, i128 %x) #2 {
  %r = atomicrmw add ptr %p, i128 %x acq_rel
  ret i128 %r
}

; expect: caspa
; compare:
define i1 @exchange_pair_with_lse(ptr %p, ptr %q, i128 %new) #2 {
  %old = load i128, ptr %q
  %both = cmpxchg ptr %p, i128 %old, i128 %new acquire acquire
  %done = extractvalue {i128, i1} %both, 1
  ret i1 %done
}

attributes #2 = { "target-features"="+lse,+lse2" }
