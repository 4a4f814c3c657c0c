; The helper becomes the entry, and the one wrong lane a scalar.
; input: 3
; shape: sub.i32
; has: define i32 @f(
; lacks: @helper
define internal <8 x i16> @helper(<8 x i16> %v) noinline {
  %wrong = sub <8 x i16> %v, <i16 0, i16 0, i16 0, i16 0, i16 0, i16 9, i16 0, i16 0>
  ret <8 x i16> %wrong
}

define i16 @f(i16 %x) {
  %v = insertelement <8 x i16> zeroinitializer, i16 %x, i32 5
  %r = call <8 x i16> @helper(<8 x i16> %v)
  %lane = extractelement <8 x i16> %r, i32 5
  ret i16 %lane
}
