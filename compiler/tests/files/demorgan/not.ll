; fold: invert-compare
; gives: %r = fcmp uge float %x, %y
; gives: ret i1 %r
; fault: demorgan-ordered-inverse
define i1 @invert_compare(float %x, float %y) {
  %c = fcmp olt float %x, %y
  %r = xor i1 %c, true
  ret i1 %r
}

; form: sink
; guard: invert-compare
define i1 @invert_compare_2_guard(i8 %x, i8 %y, ptr %p) {
  %c = icmp slt i8 %x, %y
  store i1 %c, ptr %p, align 1
  %r = xor i1 %c, true
  ret i1 %r
}

; form: duplicate
; fold: duplicate-compare
; gives: %c = icmp slt i8 %x, %y
; gives: store i1 %c, ptr %p, align 1
; gives: %r = icmp sge i8 %x, %y
; gives: ret i1 %r
; fault: demorgan-shared-compare
define i1 @duplicate_compare(i8 %x, i8 %y, ptr %p) {
  %c = icmp slt i8 %x, %y
  store i1 %c, ptr %p, align 1
  %r = xor i1 true, %c
  ret i1 %r
}

; form: duplicate
; guard: duplicate-compare
define i1 @duplicate_compare_2_guard(i8 %x, i8 %y, ptr %p) {
  %c = trunc i8 %x to i1
  %r = xor i1 %c, true
  ret i1 %r
}

; fold: swap-targets
; gives: e:
; gives: br i1 %c, label %b, label %a
; gives: a:
; gives: ret i8 1
; gives: b:
; gives: ret i8 2
define i8 @swap_targets(i1 %c, i1 %d) {
e:
  %n = xor i1 %c, true
  br i1 %n, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

; guard: swap-targets
define i8 @swap_targets_guard(i1 %c, i1 %d) {
e:
  %n = xor i1 %c, %d
  br i1 %n, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

; fold: swap-arms
; gives: %r = select i1 %c, i8 2, i8 %x
; gives: ret i8 %r
define i8 @swap_arms(i1 %c, i8 %x, <2 x i1> %v) {
  %n = xor i1 %c, true
  %m = xor i1 %n, true
  %k = xor i1 %m, true
  %r = select i1 %k, i8 %x, i8 2
  ret i8 %r
}

; guard: swap-arms
define <2 x i8> @swap_arms_guard(i1 %c, i8 %x, <2 x i1> %v) {
  %n = xor <2 x i1> %v, <i1 true, i1 false>
  %r = select <2 x i1> %n, <2 x i8> <i8 1, i8 1>, <2 x i8> zeroinitializer
  ret <2 x i8> %r
}
