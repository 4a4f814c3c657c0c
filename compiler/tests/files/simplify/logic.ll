; fold: absorption
; gives: ret i8 %x
define i8 @absorption(i8 %x, i8 %y) {
  %o = or i8 %y, %x
  %r = and i8 %o, %x
  ret i8 %r
}

; guard: absorption
define i8 @absorption_guard(i8 %x, i8 %y) {
  %o = xor i8 %y, %x
  %r = and i8 %o, %x
  ret i8 %r
}

; fold: redundant-mask
; gives: %s = lshr i8 %x, 4
; gives: ret i8 %s
define i8 @redundant_mask(i8 %x) {
  %s = lshr i8 %x, 4
  %r = and i8 %s, 15
  ret i8 %r
}

; guard: redundant-mask
define i8 @redundant_mask_guard(i8 %x) {
  %s = ashr i8 %x, 4
  %r = and i8 %s, 15
  ret i8 %r
}

; fold: lowest-bit
; gives: %p = shl i8 2, %n
; gives: ret i8 %p
define i8 @lowest_bit(i8 %n) {
  %p = shl i8 2, %n
  %m = sub i8 0, %p
  %r = and i8 %p, %m
  ret i8 %r
}

; guard: lowest-bit
define i8 @lowest_bit_guard(i8 %n) {
  %p = shl i8 3, %n
  %m = sub i8 0, %p
  %r = and i8 %p, %m
  ret i8 %r
}

; fold: compare-pair
; gives: ret i1 false
define i1 @compare_pair(i8 %x) {
  %s = add nsw i8 %x, 2
  %a = icmp slt i8 %s, 4
  %b = icmp sgt i8 %x, 2
  %r = and i1 %a, %b
  ret i1 %r
}

; guard: compare-pair
define i1 @compare_pair_guard(i8 %x) {
  %s = add i8 %x, 2
  %a = icmp slt i8 %s, 4
  %b = icmp sgt i8 %x, 2
  %r = and i1 %a, %b
  ret i1 %r
}

; fold: compare-pair
; gives: %a = icmp ult i8 %x, %y
; gives: ret i1 %a
define i1 @compare_pair_2(i8 %x, i8 %y) {
  %a = icmp ult i8 %x, %y
  %b = icmp ne i8 %y, 0
  %r = and i1 %a, %b
  ret i1 %r
}

; guard: compare-pair
define i1 @compare_pair_2_guard(i8 %x, i8 %y) {
  %a = icmp slt i8 %x, %y
  %b = icmp ne i8 %y, 0
  %r = and i1 %a, %b
  ret i1 %r
}

; fold: compare-pair
; gives: ret i1 true
define i1 @compare_pair_3(float %x, float %y) {
  %a = fcmp olt float %x, %y
  %b = fcmp ule float %y, %x
  %r = or i1 %a, %b
  ret i1 %r
}

; guard: compare-pair
define i1 @compare_pair_3_guard(float %x, float %y) {
  %a = fcmp olt float %x, %y
  %b = fcmp ole float %y, %x
  %r = or i1 %a, %b
  ret i1 %r
}
