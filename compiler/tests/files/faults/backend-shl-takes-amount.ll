; This computes %n << %n.
; triggers: backend-shl-takes-amount
define i64 @constant(i64 %n) {
  %r = shl i64 1, %n
  ret i64 %r
}

; The operand is in registers already.
; misses: backend-shl-takes-amount
define i64 @variable(i64 %a, i64 %n) {
  %r = shl i64 %a, %n
  ret i64 %r
}
