; A true %p leaves for the phis at once.
; triggers: bool-early-exit-skips-phis
define double @early_exit(i1 %p, i1 %q, i32 %a, double %x) {
entry:
  %c = or i1 %p, %q
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %i = phi i32 [ %a, %entry ], [ 7, %other ]
  %f = phi double [ %x, %entry ], [ 1.0, %other ]
  %wide = sitofp i32 %i to double
  %r = fadd double %f, %wide
  ret double %r
}

; Only the last leaf goes to the phis.
; misses: bool-early-exit-skips-phis
define double @last_exit(i1 %p, i1 %q, i32 %a, double %x) {
entry:
  %c = and i1 %p, %q
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %i = phi i32 [ %a, %entry ], [ 7, %other ]
  %f = phi double [ %x, %entry ], [ 1.0, %other ]
  %wide = sitofp i32 %i to double
  %r = fadd double %f, %wide
  ret double %r
}
