; fold: restore-for-phi
; gives: e:
; gives: %a = alloca i32, align 4
; gives: br i1 %c, label %l, label %r
; gives: l:
; gives: store i32 %x, ptr %a, align 4
; gives: %v3 = ptrtoint ptr %a to i32
; gives: br label %j
; gives: r:
; gives: %v4 = ptrtoint ptr %a to i32
; gives: br label %j
; gives: j:
; gives: %p = phi i32 [ %v3, %l ], [ %v4, %r ]
; gives: %u = and i32 %p, 3
; gives: ret i32 %u
define i32 @restore_for_phi(i1 %c, i32 %x) {
e:
  %a = alloca i32, align 4
  %n = ptrtoint ptr %a to i32
  br i1 %c, label %l, label %r
l:
  store i32 %x, ptr %a, align 4
  br label %j
r:
  br label %j
j:
  %p = phi i32 [ %n, %l ], [ %n, %r ]
  %u = and i32 %p, 3
  ret i32 %u
}

; guard: restore-for-phi
define ptr @restore_for_phi_guard(i1 %c, i32 %x) {
e:
  %q = inttoptr i32 %x to ptr
  br i1 %c, label %l, label %r
l:
  br label %r
r:
  %p = phi ptr [ %q, %e ], [ null, %l ]
  ret ptr %p
}

; fold: restore-for-phi
; gives: e:
; gives: %a = alloca i32, align 4
; gives: br label %s
; gives: j:
; gives: %p = phi i32 [ %v5, %l ], [ %v6, %r ]
; gives: %u = and i32 %p, 3
; gives: ret i32 %u
; gives: l:
; gives: store i32 %x, ptr %a, align 4
; gives: %v5 = ptrtoint ptr %a to i32
; gives: br label %j
; gives: r:
; gives: %v6 = ptrtoint ptr %a to i32
; gives: br label %j
; gives: s:
; gives: br i1 %c, label %l, label %r
define i32 @restore_for_phi_2(i1 %c, i32 %x) {
e:
  %a = alloca i32, align 4
  br label %s
j:
  %p = phi i32 [ %n, %l ], [ %n, %r ]
  %u = and i32 %p, 3
  ret i32 %u
l:
  store i32 %x, ptr %a, align 4
  br label %j
r:
  br label %j
s:
  %n = ptrtoint ptr %a to i32
  br i1 %c, label %l, label %r
}

; fold: reuse-cast
; gives: e:
; gives: %a = alloca i32, align 4
; gives: br i1 %c, label %l, label %r
; gives: j:
; gives: %p = phi i32 [ %v5, %l ], [ %v6, %r ]
; gives: %u = and i32 %p, 3
; gives: ret i32 %u
; gives: l:
; gives: store i32 %x, ptr %a, align 4
; gives: %v5 = ptrtoint ptr %a to i32
; gives: store i32 %v5, ptr %a, align 4
; gives: br label %j
; gives: r:
; gives: %v6 = ptrtoint ptr %a to i32
; gives: br label %j
; fault: elide-late-phi-cast
define i32 @reuse_cast_2(i1 %c, i32 %x) {
e:
  %a = alloca i32, align 4
  %n = ptrtoint ptr %a to i32
  br i1 %c, label %l, label %r
j:
  %p = phi i32 [ %n, %l ], [ %n, %r ]
  %u = and i32 %p, 3
  ret i32 %u
l:
  store i32 %x, ptr %a, align 4
  store i32 %n, ptr %a, align 4
  br label %j
r:
  br label %j
}
