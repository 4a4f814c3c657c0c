; fold: phi-same
; gives: e:
; gives: br i1 %c, label %a, label %j
; gives: a:
; gives: br label %j
; gives: j:
; gives: ret i8 %x
define i8 @phi_same(i1 %c, i8 %x) {
e:
  br i1 %c, label %a, label %j
a:
  br label %j
j:
  %r = phi i8 [ %x, %e ], [ poison, %a ]
  ret i8 %r
}

; guard: phi-same
define i8 @phi_same_guard(i1 %c, i8 %x) {
e:
  br i1 %c, label %a, label %j
a:
  %y = add i8 %x, 1
  br label %j
j:
  %r = phi i8 [ poison, %e ], [ %y, %a ]
  ret i8 %r
}

; fold: cast-undone
; gives: ret i8 %x
define i8 @cast_undone(i8 %x) {
  %w = sext i8 %x to i32
  %r = trunc i32 %w to i8
  ret i8 %r
}

; guard: cast-undone
define i8 @cast_undone_guard(i8 %x) {
  %n = trunc i8 %x to i4
  %r = sext i4 %n to i8
  ret i8 %r
}

; fold: freeze-defined
; gives: %a = freeze i8 %x
; gives: ret i8 %a
define i8 @freeze_defined(i8 %x) {
  %a = freeze i8 %x
  %r = freeze i8 %a
  ret i8 %r
}

; guard: freeze-defined
define i8 @freeze_defined_guard(i8 %x) {
  %a = freeze i8 %x
  %s = add nsw i8 %a, 1
  %r = freeze i8 %s
  ret i8 %r
}

; fold: extract-inserted
; gives: ret i8 %x
define i8 @extract_inserted(<2 x i8> %v, i8 %x) {
  %w = insertelement <2 x i8> %v, i8 %x, i32 1
  %r = extractelement <2 x i8> %w, i32 1
  ret i8 %r
}

; guard: extract-inserted
define i8 @extract_inserted_guard(<2 x i8> %v, i8 %x) {
  %w = insertelement <2 x i8> %v, i8 %x, i32 1
  %r = extractelement <2 x i8> %w, i32 0
  ret i8 %r
}

; fold: idempotent
; gives: %m = call i8 @llvm.umax.i8(i8 %x, i8 %y)
; gives: ret i8 %m
define i8 @idempotent(i8 %x, i8 %y) {
  %m = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  %r = call i8 @llvm.umax.i8(i8 %y, i8 %m)
  ret i8 %r
}

; guard: idempotent
define i8 @idempotent_guard(i8 %x, i8 %y) {
  %m = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %r = call i8 @llvm.umax.i8(i8 %y, i8 %m)
  ret i8 %r
}

; fold: involution
; gives: ret i16 %x
define i16 @involution(i16 %x) {
  %s = call i16 @llvm.bswap.i16(i16 %x)
  %r = call i16 @llvm.bswap.i16(i16 %s)
  ret i16 %r
}

; guard: involution
define i16 @involution_guard(i16 %x) {
  %s = call i16 @llvm.bswap.i16(i16 %x)
  %r = call i16 @llvm.bitreverse.i16(i16 %s)
  ret i16 %r
}

; fold: intrinsic-identity
; gives: ret i13 %y
define i13 @intrinsic_identity(i13 %x, i13 %y) {
  %r = call i13 @llvm.fshr.i13(i13 %x, i13 %y, i13 26)
  ret i13 %r
}

; guard: intrinsic-identity
define i13 @intrinsic_identity_guard(i13 %x, i13 %y) {
  %r = call i13 @llvm.fshr.i13(i13 %x, i13 %y, i13 16)
  ret i13 %r
}
