; A flag gives no poison if no value of the unknown bits breaks it. This one sets a bit field.
; @disjoint 5 -> ?5
; @disjoint 15 -> poison
define i8 @disjoint(i8 %x) { %m = and i8 undef, 240  %r = or disjoint i8 %m, %x  ret i8 %r }

; @nuw 10 -> 1?
; @nuw f1 -> poison
define i8 @nuw(i8 %x) { %m = and i8 undef, 15  %r = add nuw i8 %m, %x  ret i8 %r }

; @borrow 2f -> 2?
define i8 @borrow(i8 %x) { %m = and i8 undef, 15  %r = sub i8 %x, %m  ret i8 %r }

; @nneg 7f -> 00??
; @nneg 80 -> poison
define i16 @nneg(i8 %x) { %m = and i8 undef, %x  %r = zext nneg i8 %m to i16  ret i16 %r }

; @samesign 10 -> 1
; @samesign 90 -> poison
define i1 @samesign(i8 %x) { %m = and i8 undef, 15  %r = icmp samesign ult i8 %m, %x  ret i1 %r }

; @mul 10 -> 0??0
; @mul 0 -> 0
define i16 @mul(i16 %x) { %f = freeze i8 poison  %w = zext i8 %f to i16  %r = mul i16 %w, %x  ret i16 %r }

; @shift 101 -> 0?0?
define i16 @shift(i16 %x) { %f = freeze i2 poison  %n = zext i2 %f to i16  %r = shl i16 %x, %n  ret i16 %r }

; @divisor 10 -> 0?
; @divisor 0 -> unspecified
define i8 @divisor(i8 %x) { %f = freeze i8 poison  %d = or i8 %f, %x  %r = udiv i8 255, %d  ret i8 %r }

; @dividend 1 -> ??
; @dividend 0 -> unspecified
define i8 @dividend(i8 %x) { %f = freeze i8 poison  %n = or i8 %f, %x  %r = sdiv i8 %n, -1  ret i8 %r }

; @alignment 8 -> 0
; @alignment a -> 0000000?
define i32 @alignment(i32 %x) {
  %slot = alloca i64, align 8
  %address = ptrtoint ptr %slot to i32
  %r = urem i32 %address, %x
  ret i32 %r
}

; @bswap -> 12??
define i16 @bswap() {
  %m = and i16 undef, -256
  %x = or i16 %m, 18
  %r = call i16 @llvm.bswap.i16(i16 %x)
  ret i16 %r
}

; @funnel 12 0 -> 12
; @funnel 12 4 -> 2?
define i8 @funnel(i8 %x, i8 %n) { %r = call i8 @llvm.fshl.i8(i8 %x, i8 undef, i8 %n)  ret i8 %r }

; @umin f -> 0?
; @umin 0 -> 0
define i8 @umin(i8 %x) { %f = freeze i8 poison  %r = call i8 @llvm.umin.i8(i8 %f, i8 %x)  ret i8 %r }

; A back end makes this a compare and a select, and each sees its own `undef`.
; @umin_undef f -> ??
define i8 @umin_undef(i8 %x) { %r = call i8 @llvm.umin.i8(i8 undef, i8 %x)  ret i8 %r }

; @ctlz 1 -> 0?
; @ctlz 0 -> poison
define i8 @ctlz(i8 %x) {
  %f = freeze i8 poison
  %some = or i8 %f, %x
  %r = call i8 @llvm.ctlz.i8(i8 %some, i1 true)
  ret i8 %r
}

; @reduce f -> 0?
define i8 @reduce(i8 %x) {
  %v = insertelement <2 x i8> undef, i8 %x, i32 0
  %r = call i8 @llvm.vector.reduce.and.v2i8(<2 x i8> %v)
  ret i8 %r
}

; @overflow f0 -> f? 0
; @overflow f1 -> ?? ?
define { i8, i1 } @overflow(i8 %x) {
  %f = freeze i4 poison
  %w = zext i4 %f to i8
  %r = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %w, i8 %x)
  ret { i8, i1 } %r
}

; Equal arms need no condition, and an address stays in its object.
; @equal_arms -> 7
define i8 @equal_arms() {
  %slot = alloca i8
  store i8 7, ptr %slot
  %p = select i1 undef, ptr %slot, ptr %slot
  %r = load i8, ptr %p
  ret i8 %r
}

; @beside_nan 7fc00000 -> nan
; @beside_nan 0 -> ????????
define float @beside_nan(float %x) { %r = fadd float %x, undef  ret float %r }

; @compare_nan 7fc00000 -> 1
; @compare_nan 0 -> ?
define i1 @compare_nan(float %x) { %r = fcmp ult float %x, undef  ret i1 %r }

; @always -> 1
define i1 @always() { %r = fcmp true float undef, 0.0  ret i1 %r }

; A result that may be flushed is finite either way.
; @flushed 800000 -> 1
define i1 @flushed(float %x) "denormal-fp-math"="preserve-sign,ieee" {
  %half = fmul float %x, 0.5
  %r = fcmp ninf ord float %half, 0.0
  ret i1 %r
}
