; Each store has another value if the compiler takes one liberty with floats.
@fused = global float 0.0
@reciprocal = global float 0.0
@reassociated = global float 0.0
@zero = global float 0.0
@finite = global float 0.0
@flushed = global float 0.0
@folded = global float 0.0
@unordered = global i8 0

; 1 + 2^-12, -(1 + 2^-11), 5, -0, infinity, the least subnormal, and a NaN.
define void @f(float %a, float %minus_square, float %five, float %minus_zero, float %infinity, float %tiny, float %nan) #0 {
  %square = fmul float %a, %a
  %r1 = fadd float %square, %minus_square
  store float %r1, ptr @fused
  %r2 = fdiv float %five, 3.0
  store float %r2, ptr @reciprocal
  %large = fadd float %five, 0x4630000000000000
  %r3 = fsub float %large, 0x4630000000000000
  store float %r3, ptr @reassociated
  %r4 = fadd float %minus_zero, 0.0
  store float %r4, ptr @zero
  %r5 = fsub float %infinity, %infinity
  store float %r5, ptr @finite
  %r6 = fadd float %tiny, %tiny
  store float %r6, ptr @flushed
  %r7 = fmul float 0x3810000000000000, 0.5
  store float %r7, ptr @folded
  %less = fcmp olt float %nan, %five
  %r8 = select i1 %less, i8 1, i8 2
  store i8 %r8, ptr @unordered
  ret void
}
