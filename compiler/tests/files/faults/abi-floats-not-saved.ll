declare void @nothing()

; %x waits in d8, which belongs to the caller.
; triggers: abi-floats-not-saved
define double @across_call(double %x) {
  call void @nothing()
  ret double %x
}

; No float outlives the call.
; misses: abi-floats-not-saved
define double @after_call() {
  call void @nothing()
  ret double 1.0
}
