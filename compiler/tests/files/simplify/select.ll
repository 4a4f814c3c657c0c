; fold: boolean-select
; gives: ret i1 %c
define i1 @boolean_select(i1 %c, i1 %p) {
  %r = select i1 %c, i1 true, i1 false
  ret i1 %r
}

; guard: boolean-select
define i1 @boolean_select_guard(i1 %c, i1 %p) {
  %r = select i1 %c, i1 %p, i1 false
  ret i1 %r
}

; fold: select-constant
; gives: ret i8 %x
define i8 @select_constant(i8 %x, <2 x i8> %v) {
  %r = select i1 false, i8 1, i8 %x
  ret i8 %r
}

; guard: select-constant
define <2 x i8> @select_constant_guard(i8 %x, <2 x i8> %v) {
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %v, <2 x i8> zeroinitializer
  ret <2 x i8> %r
}

; fold: select-same-arms
; gives: ret i8 %x
define i8 @select_same_arms(i1 %c, i8 %x) {
  %r = select i1 %c, i8 poison, i8 %x
  ret i8 %r
}

; guard: select-same-arms
define i8 @select_same_arms_guard(i1 %c, i8 %x) {
  %r = select i1 %c, i8 undef, i8 %x
  ret i8 %r
}

; fold: select-equality
; gives: %m = mul i8 %x, 5
; gives: ret i8 %m
define i8 @select_equality(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, 0
  %m = mul i8 %x, 5
  %r = select i1 %c, i8 0, i8 %m
  ret i8 %r
}

; guard: select-equality
; fault: simplify-select-adds-poison
define i8 @select_equality_guard(i8 %x, i8 %y) {
  %p = add nuw i8 %y, 100
  %c = icmp eq i8 %x, 0
  %m = and i8 %x, %p
  %r = select i1 %c, i8 0, i8 %m
  ret i8 %r
}

; fold: select-bit-test
; gives: ret i8 %x
define i8 @select_bit_test(i8 %x) {
  %c = icmp slt i8 %x, 0
  %m = and i8 %x, 127
  %r = select i1 %c, i8 %x, i8 %m
  ret i8 %r
}

; guard: select-bit-test
define i8 @select_bit_test_guard(i8 %x) {
  %c = icmp slt i8 %x, 0
  %m = and i8 %x, 63
  %r = select i1 %c, i8 %x, i8 %m
  ret i8 %r
}

; fold: thread-select
; gives: %h = shl i8 %x, 1
; gives: %o = or i8 %x, %h
; gives: ret i8 %o
define i8 @thread_select_2(i1 %c, i8 %x) {
  %h = shl i8 %x, 1
  %o = or i8 %x, %h
  %s = select i1 %c, i8 %o, i8 %x
  %r = or i8 %s, %h
  ret i8 %r
}

; guard: thread-select
; fault: simplify-thread-keeps-flags
define i8 @thread_select_2_guard(i1 %c, i8 %x) {
  %h = shl i8 %x, 1
  %o = or disjoint i8 %x, %h
  %s = select i1 %c, i8 %o, i8 %x
  %r = or i8 %s, %h
  ret i8 %r
}
