; A pointer may point to a global.
; target: armv7a-linux-gnueabihf
; flags: -mattr=+neon
; edit ir: s/(ptr %out/(ptr noalias %out/
; rule: none
; says: the result
@state = global i32 0
define i32 @f(ptr %out) {
  store i32 4242, ptr @state
  store i32 7, ptr %out
  %again = load i32, ptr @state
  ret i32 %again
}
