; %c is read from s4, not s1.
; triggers: abi-no-back-fill
define float @hole(float %a, double %b, float %c) {
  ret float %c
}

; This order leaves no hole.
; misses: abi-no-back-fill
define float @no_hole(double %a, float %b, float %c) {
  ret float %c
}
