; VFPv3-D16 ends at d15.
; target: armv7a-linux-gnueabihf
; flags: -mattr=-neon,-d32
; edit assembly: s/\tbx\tlr/.inst 0xeef00b40\n&/
; rule: instruction-set
; says: d16
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
