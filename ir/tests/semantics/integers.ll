; @nsw 7e -> 7f
; @nsw 7f -> poison
define i8 @nsw(i8 %x) { %r = add nsw i8 %x, 1  ret i8 %r }

; @shl_nuw 3f 2 -> fc
; @shl_nuw 40 2 -> poison
; @shl_nuw 0 8 -> poison
define i8 @shl_nuw(i8 %x, i8 %n) { %r = shl nuw i8 %x, %n  ret i8 %r }

; @sdiv f9 2 -> fd
; @sdiv 1 0 -> undefined
; @sdiv 80 ff -> undefined
define i8 @sdiv(i8 %x, i8 %y) { %r = sdiv i8 %x, %y  ret i8 %r }

; @exact 1ffc -> 1fff
; @exact 1ffd -> poison
define i13 @exact(i13 %x) { %r = ashr exact i13 %x, 2  ret i13 %r }

; @disjoint 2 -> 3
; @disjoint 3 -> poison
define i8 @disjoint(i8 %x) { %r = or disjoint i8 %x, 1  ret i8 %r }

; @samesign 1 2 -> 1
; @samesign 1 80 -> poison
define i1 @samesign(i8 %x, i8 %y) { %r = icmp samesign ult i8 %x, %y  ret i1 %r }

; @trunc_nsw ff80 -> 80
; @trunc_nsw 80 -> poison
define i8 @trunc_nsw(i16 %x) { %r = trunc nsw i16 %x to i8  ret i8 %r }

; @select 1 -> 5
; @select 0 -> poison
define i8 @select(i1 %c) { %r = select i1 %c, i8 5, i8 poison  ret i8 %r }

; @frozen_zext -> 000000??
define i32 @frozen_zext() { %f = freeze i8 poison  %r = zext i8 %f to i32  ret i32 %r }

; @masked_undef -> ?5
define i8 @masked_undef() { %m = and i8 undef, 240  %r = add i8 %m, 5  ret i8 %r }

; @frozen_branch 10 -> 1
; @frozen_branch 5 -> unspecified
define i8 @frozen_branch(i8 %limit) {
  %f = freeze i4 poison
  %wide = zext i4 %f to i8
  %below = icmp ult i8 %wide, %limit
  br i1 %below, label %yes, label %no
yes:
  ret i8 1
no:
  unreachable
}

; Phis read before they write.
; @swap 1 -> 1
; @swap 2 -> 2
; @swap 0 -> outoffuel
define i8 @swap(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i8 [ 1, %entry ], [ %b, %loop ]
  %b = phi i8 [ 2, %entry ], [ %a, %loop ]
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %a
}

; @factorial 5 -> 78
define i32 @factorial(i32 %n) {
  switch i32 %n, label %more [ i32 0, label %one  i32 1, label %one ]
more:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %rest, %n
  br label %one
one:
  %r = phi i32 [ 1, %0 ], [ 1, %0 ], [ %product, %more ]
  ret i32 %r
}
