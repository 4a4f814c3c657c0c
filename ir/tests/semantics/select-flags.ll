; The flags of a select speak only of its result.
; @nnan 1 3f800000 7fc00000 -> 3f800000
; @nnan 0 7fc00000 3f800000 -> 3f800000
; @nnan 0 3f800000 7fc00000 -> poison
; @nnan 1 7f800000 0 -> 7f800000
define float @nnan(i1 %c, float %x, float %y) { %r = select nnan i1 %c, float %x, float %y  ret float %r }

; @ninf 1 0 7f800000 7f800000 -> poison 3f800000
define <2 x float> @ninf(<2 x i1> %c, <2 x float> %x) {
  %r = select ninf <2 x i1> %c, <2 x float> %x, <2 x float> splat (float 1.0)
  ret <2 x float> %r
}

; @poison_arm 1 -> 3f800000
; @poison_arm 0 -> poison
define float @poison_arm(i1 %c) { %r = select nnan i1 %c, float 1.0, float poison  ret float %r }

; Either arm may be the result.
; @unknown_condition 7fc00000 -> poison
; @unknown_condition 3f800001 -> 3f80000?
define float @unknown_condition(float %x) {
  %c = freeze i1 poison
  %r = select nnan i1 %c, float 1.0, float %x
  ret float %r
}
