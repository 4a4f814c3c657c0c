; A NaN counts as less.
; triggers: bool-olt-uses-lt
define i32 @olt(float %a, float %b) {
  %c = fcmp olt float %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; The mirrored predicate has its own condition.
; misses: bool-olt-uses-lt
define i32 @ogt(float %a, float %b) {
  %c = fcmp ogt float %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
