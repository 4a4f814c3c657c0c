; The carry out of the sum is shifted in.
; triggers: backend-shift-unextended
define i8 @right(i8 %a, i8 %b) {
  %sum = add i8 %a, %b
  %r = lshr i8 %sum, 1
  ret i8 %r
}

; A left shift moves junk away.
; misses: backend-shift-unextended
define i8 @left(i8 %a, i8 %b) {
  %sum = add i8 %a, %b
  %r = shl i8 %sum, 1
  ret i8 %r
}
