; fold: splat-operand
; gives: %v3 = sub nsw <2 x i8> %x, %y
; gives: %r = shufflevector <2 x i8> %v3, <2 x i8> poison, <2 x i32> zeroinitializer
; gives: ret <2 x i8> %r
define <2 x i8> @splat_operand(<2 x i8> %x, <2 x i8> %y, <4 x i8> %w) {
  %s = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  %o = sub nsw <2 x i8> %s, %y
  %r = shufflevector <2 x i8> %o, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}

; guard: splat-operand
; fault: splat-shared-operation
define <2 x i8> @splat_operand_guard(<2 x i8> %x, <2 x i8> %y, <4 x i8> %w) {
  %s = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  %o = add <2 x i8> %s, %y
  %t = shufflevector <2 x i8> %o, <2 x i8> poison, <2 x i32> zeroinitializer
  %r = xor <2 x i8> %t, %o
  ret <2 x i8> %r
}

; fold: splat-operand
; gives: %v3 = shl <2 x i8> %y, %x
; gives: %r = shufflevector <2 x i8> %v3, <2 x i8> poison, <2 x i32> zeroinitializer
; gives: ret <2 x i8> %r
define <2 x i8> @splat_operand_2(<2 x i8> %x, <2 x i8> %y, <4 x i8> %w) {
  %s = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  %t = shufflevector <2 x i8> %y, <2 x i8> poison, <2 x i32> zeroinitializer
  %o = shl <2 x i8> %t, %s
  %r = shufflevector <2 x i8> %o, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}

; guard: splat-operand
; fault: splat-division
define <2 x i8> @splat_operand_2_guard(<2 x i8> %x, <2 x i8> %y, <4 x i8> %w) {
  %s = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  %o = udiv <2 x i8> %y, %s
  %r = shufflevector <2 x i8> %o, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}

; guard: splat-operand
; fault: splat-any-lane
define <2 x i8> @splat_operand_3_guard(<2 x i8> %x, <2 x i8> %y, <4 x i8> %w) {
  %s = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 1>
  %o = add <2 x i8> %s, %y
  %r = shufflevector <2 x i8> %o, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}

; guard: splat-operand
define <2 x i8> @splat_operand_4_guard(<2 x i8> %x, <2 x i8> %y, <4 x i8> %w) {
  %s = shufflevector <4 x i8> %w, <4 x i8> poison, <2 x i32> zeroinitializer
  %o = add <2 x i8> %s, %y
  %r = shufflevector <2 x i8> %o, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}
