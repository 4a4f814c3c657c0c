; fold: compare-same
; gives: ret i1 true
define i1 @compare_same(i8 %x, float %f) {
  %r = icmp sle i8 %x, %x
  ret i1 %r
}

; guard: compare-same
define i1 @compare_same_guard(i8 %x, float %f) {
  %r = fcmp ole float %f, %f
  ret i1 %r
}

; fold: compare-boolean
; gives: ret i1 %p
define i1 @compare_boolean(i1 %p) {
  %r = icmp slt i1 %p, false
  ret i1 %r
}

; guard: compare-boolean
define i1 @compare_boolean_guard(i1 %p) {
  %r = icmp eq i1 %p, false
  ret i1 %r
}

; fold: compare-ranges
; gives: ret i1 true
define i1 @compare_ranges(i8 %x) {
  %m = urem i8 %x, 10
  %r = icmp ult i8 %m, 10
  ret i1 %r
}

; guard: compare-ranges
define i1 @compare_ranges_guard(i8 %x) {
  %m = urem i8 %x, 10
  %r = icmp ult i8 %m, 9
  ret i1 %r
}

; fold: compare-known-bits
; gives: ret i1 false
define i1 @compare_known_bits(i8 %x) {
  %e = shl i8 %x, 1
  %r = icmp eq i8 %e, 5
  ret i1 %r
}

; guard: compare-known-bits
define i1 @compare_known_bits_guard(i8 %x) {
  %e = shl i8 %x, 1
  %r = icmp eq i8 %e, 6
  ret i1 %r
}

; fold: compare-shifted-constant
; gives: ret i1 false
define i1 @compare_shifted_constant(i8 %n) {
  %s = shl i8 1, %n
  %r = icmp eq i8 %s, 3
  ret i1 %r
}

; guard: compare-shifted-constant
define i1 @compare_shifted_constant_guard(i8 %n) {
  %s = shl i8 1, %n
  %r = icmp eq i8 %s, 4
  ret i1 %r
}

; fold: compare-extended
; gives: ret i1 %p
define i1 @compare_extended(i1 %p) {
  %e = sext i1 %p to i8
  %r = icmp ne i8 %e, 0
  ret i1 %r
}

; guard: compare-extended
define i1 @compare_extended_guard(i1 %p) {
  %e = sext i1 %p to i8
  %z = zext i1 %p to i8
  %r = icmp eq i8 %e, %z
  ret i1 %r
}

; fold: compare-shared
; gives: ret i1 true
define i1 @compare_shared(i8 %x, i8 %y) {
  %s = add nsw i8 %x, 1
  %r = icmp sgt i8 %s, %x
  ret i1 %r
}

; guard: compare-shared
; fault: simplify-exact-sdiv-order
define i1 @compare_shared_guard(i8 %x, i8 %y) {
  %a = sdiv exact i8 10, %y
  %b = sdiv exact i8 20, %y
  %r = icmp slt i8 %a, %b
  ret i1 %r
}

; fold: compare-with-operand
; gives: ret i1 false
define i1 @compare_with_operand(i8 %x, i8 %y) {
  %c = icmp sgt i8 %x, %y
  %m = select i1 %c, i8 %x, i8 %y
  %r = icmp slt i8 %m, %x
  ret i1 %r
}

; guard: compare-with-operand
define i1 @compare_with_operand_guard(i8 %x, i8 %y) {
  %c = icmp sgt i8 %x, %y
  %m = select i1 %c, i8 %x, i8 %y
  %r = icmp ult i8 %m, %x
  ret i1 %r
}
