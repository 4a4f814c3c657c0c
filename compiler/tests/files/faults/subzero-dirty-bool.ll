; The or has two uses, so it gets a home, with the upper bits of %a still in it.
; triggers: subzero-dirty-bool
; run: 2 0 => 0
define i32 @two_uses(i32 %a, i1 %p) {
  %t = trunc i32 %a to i1
  %c = or i1 %t, %p
  %wide = zext i1 %c to i32
  %r = select i1 %c, i32 9, i32 %wide
  ret i32 %r
}

; Folded into the zext, the or is known to be unsafe.
; misses: subzero-dirty-bool
define i32 @one_use(i32 %a, i1 %p) {
  %t = trunc i32 %a to i1
  %c = or i1 %t, %p
  %r = zext i1 %c to i32
  ret i32 %r
}

; A sext looks at bit 0 alone.
; misses: subzero-dirty-bool
define i32 @only_tested(i32 %a, i1 %p) {
  %t = trunc i32 %a to i1
  %c = or i1 %t, %p
  %wide = sext i1 %c to i32
  %r = select i1 %c, i32 9, i32 %wide
  ret i32 %r
}
