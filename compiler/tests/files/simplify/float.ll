; fold: float-identity
; gives: ret float %x
define float @float_identity(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}

; guard: float-identity
define float @float_identity_guard(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

; fold: float-nan
; gives: ret float 0x7FF8000000000000
define float @float_nan(float %x) {
  %r = fmul float %x, 0x7FF4000000000000
  ret float %r
}

; guard: float-nan
define float @float_nan_guard(float %x) {
  %r = fmul float %x, 0x7FF0000000000000
  ret float %r
}

; fold: float-same-operands
; gives: ret float 0.0
define float @float_same_operands(float %x) {
  %r = fsub nnan float %x, %x
  ret float %r
}

; guard: float-same-operands
define float @float_same_operands_guard(float %x) {
  %r = fsub float %x, %x
  ret float %r
}

; fold: double-negation
; gives: ret float %x
define float @double_negation(float %x) {
  %n = fsub float -0.0, %x
  %r = fsub float -0.0, %n
  ret float %r
}

; guard: double-negation
; fault: simplify-positive-zero-negation
define float @double_negation_guard(float %x) {
  %n = fsub float -0.0, %x
  %r = fsub float 0.0, %n
  ret float %r
}

; fold: fcmp-constant-predicate
; gives: ret i1 true
define i1 @fcmp_constant_predicate(float %x, float %y) {
  %r = fcmp true float %x, %y
  ret i1 %r
}

; guard: fcmp-constant-predicate
define i1 @fcmp_constant_predicate_guard(float %x, float %y) {
  %r = fcmp ord float %x, %y
  ret i1 %r
}

; fold: fcmp-decided
; gives: ret i1 true
define i1 @fcmp_decided(float %x) {
  %s = fmul float %x, %x
  %r = fcmp uge float %s, 0.0
  ret i1 %r
}

; guard: fcmp-decided
define i1 @fcmp_decided_guard(float %x) {
  %s = fmul float %x, %x
  %r = fcmp oge float %s, 0.0
  ret i1 %r
}
