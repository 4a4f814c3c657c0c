; Memory may end after the word.
; target: thumbv7a-linux-gnueabihf
; flags: -mattr=+neon
; edit assembly: s/\tldr\tr0, \[r0\]/ldrd r0, r1, [r0]/
; rule: bounds
; says: 4-byte load from offset
define i32 @f(ptr %p) {
  %old = load i32, ptr %p, align 4
  %new = add i32 %old, 4242
  ret i32 %new
}
