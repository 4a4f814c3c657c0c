declare void @nothing()

; Only lr is saved.
; triggers: abi-unaligned-sp
define void @one_word() {
  call void @nothing()
  ret void
}

; The register that keeps %a is saved too.
; misses: abi-unaligned-sp
define i32 @two_words(i32 %a) {
  call void @nothing()
  ret i32 %a
}
