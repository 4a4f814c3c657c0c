; form: sink
; fold: sink-not
; gives: %a = icmp slt i8 %x, %y
; gives: store i1 %a, ptr %p, align 1
; gives: %b = icmp ne i8 %x, 3
; gives: %v5 = or i1 %a, %b
; gives: %r = xor i1 %v5, true
; gives: ret i1 %r
define i1 @sink_not(i8 %x, i8 %y, ptr %p) {
  %a = icmp slt i8 %x, %y
  store i1 %a, ptr %p, align 1
  %n = xor i1 %a, true
  %b = icmp eq i8 %x, 3
  %r = and i1 %n, %b
  ret i1 %r
}

; form: sink
; guard: sink-not
; fault: demorgan-shared-compare
define i1 @sink_not_guard(i8 %x, i8 %y, ptr %p) {
  %a = icmp slt i8 %x, %y
  store i1 %a, ptr %p, align 1
  %n = xor i1 %a, true
  %b = icmp eq i8 %x, 3
  %j = and i1 %n, %b
  %r = add i1 %j, %b
  ret i1 %r
}

; form: sink
; fold: sink-not
; gives: %a = icmp slt i8 %x, %y
; gives: store i1 %a, ptr %p, align 1
; gives: %b = icmp ne i8 %x, 3
; gives: %v5 = and i1 %a, %b
; gives: %r = select i1 %v5, i8 %y, i8 %x
; gives: ret i8 %r
define i8 @sink_not_2(i8 %x, i8 %y, ptr %p) {
  %a = icmp slt i8 %x, %y
  store i1 %a, ptr %p, align 1
  %n = xor i1 %a, true
  %b = icmp eq i8 %x, 3
  %j = or i1 %b, %n
  %r = select i1 %j, i8 %x, i8 %y
  ret i8 %r
}

; form: sink
; guard: sink-not
define i1 @sink_not_2_guard(i8 %x, i8 %y, ptr %p) {
  %a = icmp slt i8 %x, %y
  store i1 %a, ptr %p, align 1
  %n = xor i1 %a, true
  %b = icmp eq i8 %x, 3
  %j = and i1 %n, %b
  %r = add i1 %j, %n
  ret i1 %r
}
