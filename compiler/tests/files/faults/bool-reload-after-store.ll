; The branch sees what the store wrote.
; triggers: bool-reload-after-store
define i32 @store_between(ptr %p, i32 %a) {
  %x = load i32, ptr %p
  %c = icmp slt i32 %x, %a
  store i32 %a, ptr %p
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; A store elsewhere leaves the operand as it was.
; misses: bool-reload-after-store
define i32 @store_elsewhere(ptr %p, i32 %a) {
  %x = load i32, ptr %p
  %c = icmp slt i32 %x, %a
  %q = getelementptr i32, ptr %p, i32 1
  store i32 %a, ptr %q
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
