; fold: elide-bitcast
; gives: %y = add i32 %x, 1
; gives: %v3 = bitcast ptr %p to ptr
; gives: store i32 %y, ptr %v3, align 4
; gives: ret void
define void @elide_bitcast(ptr %p, i32 %x) {
  %c = bitcast ptr %p to ptr
  %y = add i32 %x, 1
  store i32 %y, ptr %c, align 4
  ret void
}

; guard: elide-bitcast
define ptr @elide_bitcast_guard(ptr %p, i32 %x) {
  %c = bitcast ptr %p to ptr
  %y = add i32 %x, 1
  store i32 %y, ptr %c, align 4
  ret ptr %c
}

; fold: elide-inttoptr
; gives: %v2 = inttoptr i32 %n to ptr
; gives: store i32 1, ptr %v2, align 4
; gives: %v3 = inttoptr i32 %m to ptr
; gives: %r = load i32, ptr %v3, align 4
; gives: ret i32 %r
; fault: elide-sourceless-cache
define i32 @elide_inttoptr(i32 %n, i32 %m) {
  %p = inttoptr i32 %n to ptr
  %q = inttoptr i32 %m to ptr
  store i32 1, ptr %p, align 4
  %r = load i32, ptr %q, align 4
  ret i32 %r
}

; guard: elide-inttoptr
define i32 @elide_inttoptr_2_guard(i32 %n) {
  %p = inttoptr i32 %n to ptr
  %y = add i32 %n, 1
  store ptr %p, ptr %p, align 4
  ret i32 %y
}

; fold: elide-ptrtoint
; gives: %a = alloca i32, align 4
; gives: %y = add i32 %x, 1
; gives: %v4 = ptrtoint ptr %a to i32
; gives: %r = or i32 %v4, %y
; gives: ret i32 %r
define i32 @elide_ptrtoint(ptr %p, i32 %x) {
  %a = alloca i32, align 4
  %n = ptrtoint ptr %a to i32
  %y = add i32 %x, 1
  %r = or i32 %n, %y
  ret i32 %r
}

; guard: elide-ptrtoint
define i32 @elide_ptrtoint_guard(ptr %p, i32 %x) {
  %n = ptrtoint ptr %p to i32
  %y = add i32 %x, 1
  %r = or i32 %n, %y
  ret i32 %r
}

; fold: reuse-cast
; gives: %a = alloca i32, align 4
; gives: %v2 = ptrtoint ptr %a to i32
; gives: %y = add i32 %v2, %x
; gives: %r = sub i32 %y, %v2
; gives: ret i32 %r
define i32 @reuse_cast(i32 %x) {
  %a = alloca i32, align 4
  %n = ptrtoint ptr %a to i32
  %m = ptrtoint ptr %a to i32
  %y = add i32 %n, %x
  %r = sub i32 %y, %m
  ret i32 %r
}

; guard: reuse-cast
define i16 @reuse_cast_guard(i32 %x) {
  %a = alloca i32, align 4
  %n = ptrtoint ptr %a to i16
  %m = ptrtoint ptr %a to i16
  %r = sub i16 %n, %m
  ret i16 %r
}
