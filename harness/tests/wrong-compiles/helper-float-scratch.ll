; A division helper may use the FPU.
; target: armv7a-linux-gnueabihf
; flags: -mattr=+neon
; edit assembly: /\tvmov\.f\(32\|64\)\t[sd]\(0, [sd]\(16\|8\)\|\(16\|8\), [sd]0\)/d
; rule: helpers
; says: the call to `__aeabi_uidiv` at f+
define double @f(double %kept, i32 %divisor, ptr %out) {
  %quotient = udiv i32 4242, %divisor
  store i32 %quotient, ptr %out
  ret double %kept
}
