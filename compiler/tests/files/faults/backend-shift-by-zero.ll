; Every bit is shifted out.
; triggers: backend-shift-by-zero
define i32 @by_zero(i32 %a) {
  %r = lshr i32 %a, 0
  ret i32 %r
}

; Any other amount means itself.
; misses: backend-shift-by-zero
define i32 @by_one(i32 %a) {
  %r = lshr i32 %a, 1
  ret i32 %r
}
