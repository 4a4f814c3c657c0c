; fold: restore-cast
; gives: e:
; gives: %a = alloca i32, align 4
; gives: br i1 %c, label %l, label %r
; gives: l:
; gives: %v3 = ptrtoint ptr %a to i32
; gives: %y = and i32 %v3, 3
; gives: ret i32 %y
; gives: r:
; gives: %v5 = ptrtoint ptr %a to i32
; gives: %z = and i32 %v5, 1
; gives: ret i32 %z
; fault: elide-shared-cache
define i32 @restore_cast(i1 %c, i32 %x) {
e:
  %a = alloca i32, align 4
  %n = ptrtoint ptr %a to i32
  br i1 %c, label %l, label %r
l:
  %y = and i32 %n, 3
  ret i32 %y
r:
  %z = and i32 %n, 1
  ret i32 %z
}

; guard: restore-cast
define i32 @restore_cast_2_guard(i1 %c, i32 %x) {
e:
  %a = alloca i32, align 4
  %n = ptrtoint ptr %a to i32
  br i1 %c, label %l, label %r
l:
  %y = and i32 %n, 3
  ret i32 %y
r:
  ret i32 %n
}

; fold: restore-cast
; gives: e:
; gives: %a = alloca i32, align 4
; gives: %v3 = ptrtoint ptr %a to i32
; gives: %y = and i32 %v3, 3
; gives: br i1 %c, label %l, label %r
; gives: l:
; gives: br label %m
; gives: m:
; gives: br label %r
; gives: r:
; gives: %v5 = ptrtoint ptr %a to i32
; gives: %z = and i32 %v5, %y
; gives: %u = and i32 %z, %v5
; gives: ret i32 %u
define i32 @restore_cast_3(i1 %c, i32 %x) {
e:
  %a = alloca i32, align 4
  %n = ptrtoint ptr %a to i32
  %y = and i32 %n, 3
  br i1 %c, label %l, label %r
l:
  br label %m
m:
  br label %r
r:
  %z = and i32 %n, %y
  %u = and i32 %z, %n
  ret i32 %u
}
