; Both arms get the same sign.
; triggers: backend-shared-zero
define float @both_zeros(i1 %c) {
  %r = select i1 %c, float -0.0, float 0.0
  ret float %r
}

; A zero alone keeps its sign.
; misses: backend-shared-zero
define float @one_zero(i1 %c) {
  %r = select i1 %c, float -0.0, float 1.0
  ret float %r
}
