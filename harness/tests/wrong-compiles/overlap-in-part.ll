; The second pointer may point into the word.
; target: armv7a-linux-gnueabihf
; flags: -mattr=+neon
; edit ir: s/(ptr %word, ptr/(ptr noalias %word, ptr noalias/
; rule: none
; says: the result
define i32 @f(ptr %word, ptr %bytes) {
  store i32 4242, ptr %word
  %third = getelementptr i8, ptr %bytes, i32 9
  store i8 7, ptr %third
  %again = load i32, ptr %word
  ret i32 %again
}
