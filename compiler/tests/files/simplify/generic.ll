; fold: constant-fold
; gives: ret i8 -3
define i8 @constant_fold() {
  %r = sdiv i8 -7, 2
  ret i8 %r
}

; guard: constant-fold
define i8 @constant_fold_guard() {
  %r = sdiv i8 -7, 0
  ret i8 %r
}

; fold: poison-operand
; gives: ret i8 poison
define i8 @poison_operand(i8 %x, i1 %c) {
  %r = add i8 %x, poison
  ret i8 %r
}

; guard: poison-operand
define i8 @poison_operand_guard(i8 %x, i1 %c) {
  %r = freeze i8 poison
  ret i8 %r
}

; fold: reassociate
; gives: ret i8 %y
define i8 @reassociate(i8 %x, i8 %y) {
  %a = xor i8 %x, %y
  %r = xor i8 %a, %x
  ret i8 %r
}

; guard: reassociate
define i8 @reassociate_guard(i8 %x, i8 %y) {
  %a = add i8 %x, %y
  %r = add i8 %a, %x
  ret i8 %r
}

; fold: distribute
; gives: %b = and i8 %x, %y
; gives: ret i8 %b
define i8 @distribute(i8 %x, i8 %y) {
  %n = xor i8 %x, -1
  %a = xor i8 %n, %y
  %b = and i8 %x, %y
  %c = or i8 %n, %b
  %r = and i8 %c, %x
  ret i8 %r
}

; guard: distribute
define i8 @distribute_guard(i8 %x, i8 %y) {
  %a = or i8 %x, 1
  %r = and i8 %a, %y
  ret i8 %r
}

; fold: thread-select
; gives: ret i8 0
define i8 @thread_select(i1 %c, i8 %x) {
  %s = select i1 %c, i8 %x, i8 1
  %r = urem i8 %x, %s
  ret i8 %r
}

; guard: thread-select
define i8 @thread_select_guard(i1 %c, i8 %x) {
  %s = select i1 %c, i8 %x, i8 2
  %r = urem i8 %x, %s
  ret i8 %r
}

; fold: thread-phi
; gives: e:
; gives: br i1 %c, label %a, label %j
; gives: a:
; gives: br label %j
; gives: j:
; gives: ret i8 %x
define i8 @thread_phi(i1 %c, i8 %x) {
e:
  br i1 %c, label %a, label %j
a:
  br label %j
j:
  %p = phi i8 [ %x, %e ], [ 0, %a ]
  %r = or i8 %p, %x
  ret i8 %r
}

; guard: thread-phi
; fault: simplify-phi-no-dominance
define i8 @thread_phi_guard(i1 %c, i8 %x) {
e:
  br label %l
l:
  %p = phi i8 [ 0, %e ], [ %n, %l ]
  %i = phi i8 [ 0, %e ], [ %n, %l ]
  %n = add i8 %i, 1
  %r = or i8 %p, %n
  %more = icmp ult i8 %n, 2
  br i1 %more, label %l, label %x.
x.:
  ret i8 %r
}

; fold: known-bits
; gives: ret i4 0
define i4 @known_bits(i8 %x) {
  %a = shl i8 %x, 4
  %r = trunc i8 %a to i4
  ret i4 %r
}

; guard: known-bits
define i4 @known_bits_guard(i8 %x) {
  %a = shl i8 %x, 3
  %r = trunc i8 %a to i4
  ret i4 %r
}
