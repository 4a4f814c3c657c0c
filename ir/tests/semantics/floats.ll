; @add 3f800000 3f800000 -> 40000000
; @add 7f800000 ff800000 -> nan
; @add 1 1 -> 2
define float @add(float %x, float %y) { %r = fadd float %x, %y  ret float %r }

; fneg only flips a bit, even of a signalling NaN.
; @neg 7fa00000 -> ffa00000
define float @neg(float %x) { %r = fneg float %x  ret float %r }

; @signalling_constant -> 7fa00000
define float @signalling_constant() { ret float 0x7FF4000000000000 }

; A computed NaN is still unordered after a trip through memory.
; @unordered 0 -> 1
; @unordered 3f800000 -> 0
define i1 @unordered(float %x) {
  %slot = alloca float
  %q = fdiv float %x, %x
  store float %q, ptr %slot
  %back = load float, ptr %slot
  %r = fcmp uno float %back, 0.0
  ret i1 %r
}

; @nan_sign -> ?
define i1 @nan_sign() {
  %q = fdiv float 0.0, 0.0
  %bits = bitcast float %q to i32
  %r = icmp slt i32 %bits, 0
  ret i1 %r
}

; @nnan 7fc00000 -> poison
; @nnan 0 -> 1
define i1 @nnan(float %x) { %r = fcmp nnan oeq float %x, -0.0  ret i1 %r }

; @to_unsigned bf000000 -> 0
; @to_unsigned bf800000 -> poison
; @to_unsigned 437f8000 -> ff
; @to_unsigned 43800000 -> poison
define i8 @to_unsigned(float %x) { %r = fptoui float %x to i8  ret i8 %r }

; Rounding through double would give 5d800000.
; @from_i64 1000001000000001 -> 5d800001
define float @from_i64(i64 %x) { %r = sitofp i64 %x to float  ret float %r }

; @rem c014000000000000 -> bff0000000000000
define double @rem(double %x) { %r = frem double %x, 2.0  ret double %r }
