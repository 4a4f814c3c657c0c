; 2 counts as true.
; triggers: bool-trunc-whole-register
define i32 @any_source(i32 %a) {
  %c = trunc i32 %a to i1
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; The source has no upper bits.
; misses: bool-trunc-whole-register
define i32 @masked_source(i32 %a) {
  %bit = and i32 %a, 1
  %c = trunc i32 %bit to i1
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
