; %x is read from the padding after %e.
; triggers: abi-unaligned-i64
define i64 @after_five(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i64 %x) {
  ret i64 %x
}

; Two words in the stack need no padding.
; misses: abi-unaligned-i64
define i64 @after_six(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i64 %x) {
  ret i64 %x
}
