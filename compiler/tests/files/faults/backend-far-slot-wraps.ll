; The last word lands on the first.
; triggers: backend-far-slot-wraps
define i32 @over_4_kb(i32 %a, i32 %b) {
  %first = alloca [1025 x i32]
  %last = getelementptr i32, ptr %first, i32 1024
  store i32 %a, ptr %first
  store i32 %b, ptr %last
  %r = load i32, ptr %first
  ret i32 %r
}

; The last word is just within reach.
; misses: backend-far-slot-wraps
define i32 @exactly_4_kb(i32 %a, i32 %b) {
  %first = alloca [1024 x i32]
  %last = getelementptr i32, ptr %first, i32 1023
  store i32 %a, ptr %first
  store i32 %b, ptr %last
  %r = load i32, ptr %first
  ret i32 %r
}
