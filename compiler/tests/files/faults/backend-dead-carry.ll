; The adc takes whatever carry there was.
; triggers: backend-dead-carry
define i64 @high_word(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  %r = lshr i64 %sum, 32
  ret i64 %r
}

; The low word keeps the adds alive.
; misses: backend-dead-carry
define i64 @both_words(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  ret i64 %sum
}
