; @shuffle 1 2 -> 9 poison 1
define <3 x i8> @shuffle(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> splat (i8 9), <3 x i32> <i32 2, i32 undef, i32 0>
  ret <3 x i8> %r
}

; @extract 1 2 1 -> 2
; @extract 1 2 2 -> poison
define i8 @extract(<2 x i8> %v, i32 %i) { %r = extractelement <2 x i8> %v, i32 %i  ret i8 %r }

; @pack 1 0 1 1 -> d
define i4 @pack(<4 x i1> %v) { %r = bitcast <4 x i1> %v to i4  ret i4 %r }

; @regroup -> 201 poison
define <2 x i16> @regroup() { %r = bitcast <4 x i8> <i8 1, i8 2, i8 3, i8 poison> to <2 x i16>  ret <2 x i16> %r }

; @divide 4 0 -> undefined
define <2 x i8> @divide(<2 x i8> %v) { %r = udiv <2 x i8> splat (i8 8), %v  ret <2 x i8> %r }

; @smul 1 -> 2 0
; @smul 3 -> 2 1
define { i2, i1 } @smul(i2 %x) { %r = call { i2, i1 } @llvm.smul.with.overflow.i2(i2 %x, i2 -2)  ret { i2, i1 } %r }

; @umul ffffffffffffffff -> 1 1
define { i64, i1 } @umul(i64 %x) { %r = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %x, i64 %x)  ret { i64, i1 } %r }

; @ssub_sat 0 80 -> 7f
; @ssub_sat fe 7f -> 80
define i8 @ssub_sat(i8 %x, i8 %y) { %r = call i8 @llvm.ssub.sat.i8(i8 %x, i8 %y)  ret i8 %r }

; @rotate 1 1000 -> 2
; @rotate 1001 d -> 1001
define i13 @rotate(i13 %x, i13 %n) { %r = call i13 @llvm.fshl.i13(i13 %x, i13 %x, i13 %n)  ret i13 %r }

; @ctlz 1 -> c
; @ctlz 0 -> poison
define i13 @ctlz(i13 %x) { %r = call i13 @llvm.ctlz.i13(i13 %x, i1 true)  ret i13 %r }

; @bswap 10203040506 -> 60504030201
define i48 @bswap(i48 %x) { %r = call i48 @llvm.bswap.i48(i48 %x)  ret i48 %r }

; @smin 1 80 7f -> 80
define i8 @smin(<3 x i8> %v) { %r = call i8 @llvm.vector.reduce.smin.v3i8(<3 x i8> %v)  ret i8 %r }

; @saturate 7fc00000 -> 0
; @saturate ff800000 -> 80
define i8 @saturate(float %x) { %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)  ret i8 %r }

; @assume 0 -> undefined
; @assume 1 -> 1
define i1 @assume(i1 %c) { call void @llvm.assume(i1 %c)  ret i1 %c }
