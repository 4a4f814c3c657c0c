; @nsz 0 -> ?0000000
; @nsz 3f800000 -> 40000000
define float @nsz(float %x) { %r = fadd nsz float %x, %x  ret float %r }

; @nsz_divisor 0 -> ?f800000
define float @nsz_divisor(float %x) { %r = fdiv nsz float 1.0, %x  ret float %r }

; What follows from a zero of either sign is still known.
; @after_nsz 0 -> 1
define i1 @after_nsz(float %x) {
  %zero = fneg nsz float %x
  %one = fadd nnan float %zero, 1.0
  %r = fcmp olt float %zero, %one
  ret i1 %r
}

; @nsz_select 1 -> ?0000000
; @nsz_select 0 -> 3f800000
define float @nsz_select(i1 %c) { %r = select nsz i1 %c, float -0.0, float 1.0  ret float %r }

; @no_signed_zeros 80000000 -> ?0000000
define float @no_signed_zeros(float %x) "no-signed-zeros-fp-math"="true" { ret float %x }

; @signed_zeros 80000000 -> 80000000
define float @signed_zeros(float %x) "no-signed-zeros-fp-math"="false" { ret float %x }

; @no_nans 7fc00000 -> poison
; @no_nans 7f800000 -> 0
define i1 @no_nans(float %x) "no-nans-fp-math"="true" { %r = fcmp uno float %x, 0.0  ret i1 %r }

; @no_infs 7f000000 -> poison
; @no_infs 3f800000 -> 40000000
define float @no_infs(float %x) "no-infs-fp-math"="true" { %r = fadd float %x, %x  ret float %r }

; @flush_outputs 80800000 -> 80?00000
; @flush_outputs 81800000 -> 81000000
define float @flush_outputs(float %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float %x, 0.5
  ret float %r
}

; @positive_zero 80800000 -> ?0?00000
define float @positive_zero(float %x) "denormal-fp-math-f32"="positive-zero,ieee" {
  %r = fmul float %x, 0.5
  ret float %r
}

; @flush_inputs 1 -> ?
; @flush_inputs 0 -> 1
; @flush_inputs 800000 -> 0
define i1 @flush_inputs(float %x) "denormal-fp-math"="ieee,dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; @only_float_flushes 1 -> 2
define double @only_float_flushes(double %x) "denormal-fp-math-f32"="preserve-sign" {
  %r = fadd double %x, %x
  ret double %r
}
