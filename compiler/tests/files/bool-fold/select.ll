; A folded condition in a select or a sext stays in the flags.

declare void @notify(i32)

; folded: cmp movhs
; unfolded: cmp movhs tst movne
define i32 @maximum(i32 %a, i32 %b) {
  %c = icmp uge i32 %a, %b
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

; folded: sub bl cmp movle add
define i32 @across_a_call(i32 %a, i32 %b) {
  %c = icmp sle i32 %a, 9
  call void @notify(i32 0)
  %r = select i1 %c, i32 %b, i32 %a
  ret i32 %r
}

; Each half moves under each condition.
; folded: vcmp.f64 vmrs moveq movvs moveq movvs
define i64 @long_on_two_conditions(i64 %a, i64 %b, double %x, double %y) {
  %c = fcmp ueq double %x, %y
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}

; folded: tst vmovne.f64
define double @float_on_a_low_word(i64 %a, double %x, double %y) {
  %c = trunc i64 %a to i1
  %r = select i1 %c, double %x, double %y
  ret double %r
}

; A tree is computed, and its bit 0 tested.
; folded: cmp movlt orr tst movne
define i32 @tree(i32 %a, i32 %b) {
  %p = icmp slt i32 %a, 0
  %q = trunc i32 %b to i1
  %c = or i1 %p, %q
  %r = select i1 %c, i32 100, i32 %b
  ret i32 %r
}

; The arms are done before the condition sets the flags.
; folded: cmp moveq cmp movgt and
define zeroext i1 @boolean_arms(i32 %a, i32 %b) {
  %c = icmp sgt i32 %a, %b
  %t = trunc i32 %b to i1
  %f = icmp eq i32 %a, 1
  %r = select i1 %c, i1 %t, i1 %f
  ret i1 %r
}

; folded: cmp mvnlo
; run: 1 2 => 0xffffffffffffffff
define i64 @sign_extension(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, %b
  %r = sext i1 %c to i64
  ret i64 %r
}
