declare void @nothing()
declare float @floats(float, double, float)
declare signext i8 @narrow(i1 zeroext, i16 signext, i8)

; The second float fills s1, in the parameters and in the call.
define float @back_filling(float %a, double %b, float %c) {
  %r = call float @floats(float %c, double %b, float %a)
  %s = call float @floats(float %r, double 0.1, float %r)
  ret float %s
}

define zeroext i16 @extensions(i1 %a, i16 %b) {
  %byte = call signext i8 @narrow(i1 zeroext %a, i16 signext %b, i8 -1)
  %r = sext i8 %byte to i16
  ret i16 %r
}

; These live across a call, in d8 and up.
define double @saved_floats(double %a, float %b, double %c) {
  call void @nothing()
  %wide = fpext float %b to double
  %product = fmul double %a, %wide
  %r = fsub double %product, %c
  ret double %r
}

; run: 5 => 120
define i64 @factorial(i4 %n) {
  %done = icmp eq i4 %n, 0
  br i1 %done, label %base, label %step
base:
  ret i64 1
step:
  %less = sub i4 %n, 1
  %rest = tail call i64 @factorial(i4 %less)
  %wide = zext i4 %n to i64
  %r = mul i64 %rest, %wide
  ret i64 %r
}

; More lanes than there are registers, in both directions.
define internal <7 x i40> @rotate(<7 x i40> %v) {
  %r = shufflevector <7 x i40> %v, <7 x i40> poison, <7 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 0>
  call void @nothing()
  ret <7 x i40> %r
}

define internal { float, i1 } @pair([3 x float] %array, <3 x i1> %bits) {
  %x = extractvalue [3 x float] %array, 1
  %bit = extractelement <3 x i1> %bits, i32 2
  %first = insertvalue { float, i1 } undef, float %x, 0
  %r = insertvalue { float, i1 } %first, i1 %bit, 1
  ret { float, i1 } %r
}

define void @private_convention(ptr %p, ptr %q, i3 %a) {
  %bytes = load <35 x i8>, ptr %p, align 1
  %v = bitcast <35 x i8> %bytes to <7 x i40>
  %w = call <7 x i40> @rotate(<7 x i40> %v)
  store <7 x i40> %w, ptr %p, align 1
  %array = load [3 x float], ptr %q
  %bits = bitcast i3 %a to <3 x i1>
  %pair = call { float, i1 } @pair([3 x float] %array, <3 x i1> %bits)
  store { float, i1 } %pair, ptr %q
  ret void
}
