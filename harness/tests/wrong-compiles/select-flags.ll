; `nnan` on a `select` says nothing of the value that is not chosen.
; target: armv7a-linux-gnueabihf
; flags: -mattr=+neon
; edit ir: s/float 4242\.0,/float 0.0,/
; rule: none
; says: the result
define float @f(float %x) {
  %is_nan = fcmp uno float %x, %x
  %clean = select nnan i1 %is_nan, float 4242.0, float %x
  ret float %clean
}
