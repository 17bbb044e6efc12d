; Conditions that branch in turn.
; compare-all:

; The second test, and the minimum that only it needs, come after the first branch.
; reject(arm): tst|movmi r.*
define void @tests_in_turn(ptr %p, float %x, i32 %a, i32 %b, float %limit) {
  %less = icmp slt i32 %a, %b
  %least = select i1 %less, i32 %a, i32 %b
  %bound = sitofp i32 %least to float
  %first = fcmp olt float %limit, %x
  %second = fcmp olt float %x, %bound
  %both = select i1 %first, i1 %second, i1 false
  br i1 %both, label %inside, label %done
inside:
  store volatile i32 %a, ptr %p
  br label %done
done:
  ret void
}

; The load for the second test must still come before the store.
define i32 @load_stays_ahead(ptr %p, ptr %q, i32 %a) {
  %old = load i32, ptr %p
  store i32 %a, ptr %q
  %first = icmp sgt i32 %a, 3
  %second = icmp ne i32 %old, %a
  %both = and i1 %first, %second
  br i1 %both, label %inside, label %done
inside:
  store volatile i32 1, ptr %p
  ret i32 1
done:
  ret i32 0
}

declare void @abort()

; Programs count on such a call being dropped even without optimisation.
; reject: blx? abort
; compare: no
define void @constant_condition_without_optimisation() noinline optnone {
  br i1 false, label %dead, label %done
dead:
  call void @abort()
  br label %done
done:
  ret void
}
