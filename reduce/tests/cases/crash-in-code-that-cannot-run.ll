; Without an input, undefined behaviour and dead code are no obstacle.
; needs: srem i13
; shape: srem.narrow
; lacks: switch
define i32 @f(i13 %x, i32 %y) {
entry:
  %undefined = udiv i32 %y, 0
  switch i32 %undefined, label %done [ i32 1, label %rare  i32 2, label %done ]
rare:
  %dead = srem i13 %x, poison
  unreachable
done:
  ret i32 %undefined
}
