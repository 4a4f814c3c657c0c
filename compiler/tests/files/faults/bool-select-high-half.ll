; A NaN gives the low word of %a and the high word of %b.
; triggers: bool-select-high-half
define i64 @two_conditions(float %x, float %y, i64 %a, i64 %b) {
  %c = fcmp ueq float %x, %y
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}

; There is no second condition to skip.
; misses: bool-select-high-half
define i64 @one_condition(float %x, float %y, i64 %a, i64 %b) {
  %c = fcmp ule float %x, %y
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}
