; The Cortex-M3 has no DSP extension.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit assembly: s/\tbx\tlr/.inst.w 0xfa41f182\n&/
; rule: instruction-set
; says: it needs the DSP extension
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
