; In Thumb state, `mov pc` never leaves it.
; target: thumbv7a-linux-gnueabihf
; flags: -mattr=+neon
; edit assembly: s/\tbx\tlr/mov pc, lr/
; rule: interworking
; says: does not return to ARM code
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
