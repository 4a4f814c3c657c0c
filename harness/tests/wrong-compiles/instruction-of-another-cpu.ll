; A CPU that is named has only its own instructions.
; target: thumbv6m-none-eabi
; flags: -mcpu=cortex-m0plus -mattr=+strict-align
; edit assembly: s/\tbx\tlr/.inst.w 0xf2400207\n&/
; rule: instruction-set
; says: `movw r2, #7` for cortex-m0plus
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
