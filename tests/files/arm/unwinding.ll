; flags: -relocation-model=pic

@own = thread_local(initialexec) global i32 0
declare void @may_throw()
declare i32 @__gxx_personality_v0(...)

; The address takes loads, which must not wait for the call.
; expect: bl may_throw
define ptr @address_for_the_pad() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @may_throw() to label %again unwind label %pad
again:
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret ptr null
pad:
  %address = phi ptr [@own, %entry], [null, %again]
  %caught = landingpad {ptr, i32} catch ptr null
  ret ptr %address
}
