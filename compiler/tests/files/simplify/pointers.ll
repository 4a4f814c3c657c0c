; fold: pointer-difference
; gives: ret i32 10
define i32 @pointer_difference(i32 %n, i32 %i) {
  %p = inttoptr i32 %n to ptr
  %q = getelementptr i32, ptr %p, i32 3
  %u = getelementptr i8, ptr %p, i32 2
  %a = ptrtoint ptr %q to i32
  %b = ptrtoint ptr %u to i32
  %r = sub i32 %a, %b
  ret i32 %r
}

; guard: pointer-difference
define i32 @pointer_difference_guard(i32 %n, i32 %i) {
  %p = inttoptr i32 %n to ptr
  %q = getelementptr i32, ptr %p, i32 %i
  %u = getelementptr i8, ptr %p, i32 2
  %a = ptrtoint ptr %q to i32
  %b = ptrtoint ptr %u to i32
  %r = sub i32 %a, %b
  ret i32 %r
}

; fold: compare-pointer-offsets
; gives: ret i1 true
define i1 @compare_pointer_offsets(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i32 3
  %r = icmp ugt ptr %q, %p
  ret i1 %r
}

; guard: compare-pointer-offsets
define i1 @compare_pointer_offsets_guard(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 3
  %r = icmp ugt ptr %q, %p
  ret i1 %r
}

; fold: compare-objects
; gives: ret i1 false
define i1 @compare_objects() {
  %a = alloca i8, align 1
  %b = alloca i8, align 1
  %r = icmp eq ptr %a, %b
  ret i1 %r
}

; guard: compare-objects
define i1 @compare_objects_guard() {
  %a = alloca i8, align 1
  %b = alloca i8, align 1
  %end = getelementptr i8, ptr %a, i32 1
  %r = icmp eq ptr %end, %b
  ret i1 %r
}

; fold: gep-zero
; gives: ret ptr %p
define ptr @gep_zero(ptr %p) {
  %r = getelementptr [2 x i8], ptr %p, i32 0, i32 0
  ret ptr %r
}

; guard: gep-zero
define ptr @gep_zero_guard(ptr %p) {
  %r = getelementptr [2 x i8], ptr %p, i32 0, i32 1
  ret ptr %r
}
