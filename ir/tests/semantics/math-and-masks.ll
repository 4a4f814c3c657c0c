declare float @llvm.fma.f32(float, float, float)
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.round.f32(float)
declare float @llvm.roundeven.f32(float)
declare float @llvm.minimum.f32(float, float)
declare float @llvm.sqrt.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare i8 @llvm.fptosi.sat.i8.f32(float)
declare i8 @llvm.smul.fix.sat.i8(i8, i8, i32)
declare float @llvm.vector.reduce.fadd.v2f32(float, <2 x float>)
declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32, i32)
declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, i32, <2 x i1>, <2 x i8>)
declare { <8 x i8>, <8 x i8> } @llvm.arm.neon.vld2.v8i8.p0(ptr, i32)

; (1 + 2^-23)^2 - (1 + 2^-22) is 2^-46 if it is rounded once, and 0 if twice.
; @fused 3f800001 bf800002 -> 28800000
define float @fused(float %x, float %z) { %r = call float @llvm.fma.f32(float %x, float %x, float %z)  ret float %r }
; @either 3f800001 bf800002 -> ???00000
; @either 40000000 3f800000 -> 40a00000
define float @either(float %x, float %z) { %r = call float @llvm.fmuladd.f32(float %x, float %x, float %z)  ret float %r }

; @away c0200000 -> c0400000
; @away be800000 -> 80000000
define float @away(float %x) { %r = call float @llvm.round.f32(float %x)  ret float %r }
; @even 40200000 -> 40000000
define float @even(float %x) { %r = call float @llvm.roundeven.f32(float %x)  ret float %r }

; @least 0 80000000 -> 80000000
; @least 7fc00000 0 -> nan
define float @least(float %x, float %y) { %r = call float @llvm.minimum.f32(float %x, float %y)  ret float %r }

; @root 80000000 -> 80000000
; @root bf800000 -> nan
; @root 41100000 -> 40400000
define float @root(float %x) { %r = call float @llvm.sqrt.f32(float %x)  ret float %r }

; @is_signalling_or_subnormal 7fa00000 -> 1
; @is_signalling_or_subnormal 7fc00000 -> 0
; @is_signalling_or_subnormal 1 -> 1
; @is_signalling_or_subnormal 80000001 -> 0
define i1 @is_signalling_or_subnormal(float %x) { %r = call i1 @llvm.is.fpclass.f32(float %x, i32 129)  ret i1 %r }

; @saturate 7fc00000 -> 0
; @saturate 43800000 -> 7f
; @saturate ff800000 -> 80
define i8 @saturate(float %x) { %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)  ret i8 %r }

; With 4 bits of fraction: 1.5 * 2, and -8 * -8.
; @fixed 18 20 -> 30
; @fixed 80 80 -> 7f
define i8 @fixed(i8 %x, i8 %y) { %r = call i8 @llvm.smul.fix.sat.i8(i8 %x, i8 %y, i32 4)  ret i8 %r }

; In order, 2^24 + 1 + 1 stays 2^24.
; @sum 4b800000 3f800000 3f800000 -> 4b800000
define float @sum(float %start, <2 x float> %v) {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float %start, <2 x float> %v)
  ret float %r
}

; @active 5 7 -> 1 1 0 0
; @active fffffffe ffffffff -> 1 0 0 0
define <4 x i1> @active(i32 %base, i32 %n) {
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %base, i32 %n)
  ret <4 x i1> %r
}

; A lane that is off may lie outside the buffer.
; @masked 2000000f 1 0 -> f 63
; @masked 2000000f 1 1 -> undefined
define <2 x i8> @masked(ptr %p, <2 x i1> %mask) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 1, <2 x i1> %mask, <2 x i8> <i8 99, i8 99>)
  ret <2 x i8> %r
}

; @odd_bytes 20000000 -> 1 3 5 7 9 b d f
define <8 x i8> @odd_bytes(ptr %p) {
  %both = call { <8 x i8>, <8 x i8> } @llvm.arm.neon.vld2.v8i8.p0(ptr %p, i32 1)
  %r = extractvalue { <8 x i8>, <8 x i8> } %both, 1
  ret <8 x i8> %r
}
