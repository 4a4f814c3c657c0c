; On ARMv5, `mov pc` stays in ARM state.
; target: armv5te-none-eabi
; flags: -mattr=+strict-align
; edit assembly: s/\tbx\tlr/mov pc, lr/
; rule: interworking
; says: `mov pc, lr` at f+0x8 does not return to Thumb code
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
