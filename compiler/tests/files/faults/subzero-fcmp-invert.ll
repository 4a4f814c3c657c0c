; The left side of an and is inverted, and PL or LE always holds.
; triggers: subzero-fcmp-invert
define i32 @one(float %x, float %y, i1 %p) {
  %c = fcmp one float %x, %y
  %t = and i1 %c, %p
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; So does NE or VC.
; triggers: subzero-fcmp-invert
define i32 @ueq(float %x, float %y, i1 %p) {
  %c = fcmp ueq float %x, %y
  %t = and i1 %c, %p
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; A single condition can be negated.
; misses: subzero-fcmp-invert
define i32 @one_condition(float %x, float %y, i1 %p) {
  %c = fcmp olt float %x, %y
  %t = and i1 %c, %p
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; The last leaf is not inverted.
; misses: subzero-fcmp-invert
define i32 @last_leaf(float %x, float %y, i1 %p) {
  %c = fcmp one float %x, %y
  %t = and i1 %p, %c
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
