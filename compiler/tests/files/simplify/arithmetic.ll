; fold: identity
; gives: ret i8 %x
define i8 @identity(i8 %x) {
  %r = mul i8 1, %x
  ret i8 %r
}

; guard: identity
define i8 @identity_guard(i8 %x) {
  %r = sub i8 0, %x
  ret i8 %r
}

; fold: absorb
; gives: ret i8 -1
define i8 @absorb(i8 %x) {
  %r = ashr i8 -1, %x
  ret i8 %r
}

; guard: absorb
define i8 @absorb_guard(i8 %x) {
  %r = lshr i8 -1, %x
  ret i8 %r
}

; fold: same-operands
; gives: ret i8 1
define i8 @same_operands(i8 %x) {
  %r = sdiv i8 %x, %x
  ret i8 %r
}

; guard: same-operands
define i8 @same_operands_guard(i8 %x) {
  %r = shl i8 %x, %x
  ret i8 %r
}

; fold: complement
; gives: ret i8 -1
define i8 @complement(i8 %x) {
  %n = xor i8 %x, -1
  %r = add i8 %n, %x
  ret i8 %r
}

; guard: complement
define i8 @complement_guard(i8 %x) {
  %n = xor i8 %x, -2
  %r = add i8 %n, %x
  ret i8 %r
}

; fold: boolean-arithmetic
; gives: ret i1 false
define i1 @boolean_arithmetic(i1 %p, i2 %x) {
  %r = add i1 %p, %p
  ret i1 %r
}

; guard: boolean-arithmetic
define i2 @boolean_arithmetic_guard(i1 %p, i2 %x) {
  %r = add i2 %x, %x
  ret i2 %r
}

; fold: add-of-sub
; gives: ret i8 %y
define i8 @add_of_sub(i8 %x, i8 %y) {
  %d = sub i8 %y, %x
  %r = add i8 %x, %d
  ret i8 %r
}

; guard: add-of-sub
define i8 @add_of_sub_guard(i8 %x, i8 %y) {
  %d = sub i8 %x, %y
  %r = add i8 %x, %d
  ret i8 %r
}

; fold: sub-cancels
; gives: ret i8 %y
define i8 @sub_cancels(i8 %x, i8 %y) {
  %d = sub i8 %x, %y
  %r = sub i8 %x, %d
  ret i8 %r
}

; guard: sub-cancels
define i8 @sub_cancels_guard(i8 %x, i8 %y) {
  %d = sub i8 %y, %x
  %r = sub i8 %x, %d
  ret i8 %r
}

; fold: negate-nuw
; gives: ret i8 0
define i8 @negate_nuw(i8 %x) {
  %r = sub nuw i8 0, %x
  ret i8 %r
}

; guard: negate-nuw
define i8 @negate_nuw_guard(i8 %x) {
  %r = sub nsw i8 0, %x
  ret i8 %r
}

; fold: mul-of-exact-div
; gives: ret i8 %x
define i8 @mul_of_exact_div(i8 %x, i8 %y) {
  %q = udiv exact i8 %x, %y
  %r = mul i8 %y, %q
  ret i8 %r
}

; guard: mul-of-exact-div
define i8 @mul_of_exact_div_guard(i8 %x, i8 %y) {
  %q = udiv i8 %x, %y
  %r = mul i8 %y, %q
  ret i8 %r
}

; fold: div-of-mul
; gives: ret i8 %x
define i8 @div_of_mul(i8 %x, i8 %y) {
  %p = mul nuw i8 %x, %y
  %r = udiv i8 %p, %y
  ret i8 %r
}

; guard: div-of-mul
; fault: simplify-div-of-wrapping-mul
define i8 @div_of_mul_guard(i8 %x, i8 %y) {
  %p = mul nsw i8 %x, %y
  %r = udiv i8 %p, %y
  ret i8 %r
}

; fold: div-of-rem
; gives: ret i8 0
define i8 @div_of_rem(i8 %x, i8 %y) {
  %m = srem i8 %x, %y
  %r = sdiv i8 %m, %y
  ret i8 %r
}

; guard: div-of-rem
define i8 @div_of_rem_guard(i8 %x, i8 %y) {
  %m = srem i8 %x, %y
  %r = udiv i8 %m, %y
  ret i8 %r
}

; fold: small-dividend
; gives: %m = and i8 %x, 7
; gives: ret i8 %m
define i8 @small_dividend(i8 %x) {
  %m = and i8 %x, 7
  %r = urem i8 %m, 8
  ret i8 %r
}

; guard: small-dividend
define i8 @small_dividend_guard(i8 %x) {
  %m = and i8 %x, 7
  %r = urem i8 %m, 7
  ret i8 %r
}

; fold: shift-undone
; gives: ret i8 %x
define i8 @shift_undone(i8 %x, i8 %n) {
  %s = shl nsw i8 %x, %n
  %r = ashr i8 %s, %n
  ret i8 %r
}

; guard: shift-undone
define i8 @shift_undone_guard(i8 %x, i8 %n) {
  %s = shl nuw i8 %x, %n
  %r = ashr i8 %s, %n
  ret i8 %r
}

; fold: shift-changes-nothing
; gives: %s = sext i1 %p to i8
; gives: ret i8 %s
define i8 @shift_changes_nothing(i1 %p, i8 %n) {
  %s = sext i1 %p to i8
  %r = ashr i8 %s, %n
  ret i8 %r
}

; guard: shift-changes-nothing
define i8 @shift_changes_nothing_guard(i1 %p, i8 %n) {
  %s = zext i1 %p to i8
  %r = ashr i8 %s, %n
  ret i8 %r
}
