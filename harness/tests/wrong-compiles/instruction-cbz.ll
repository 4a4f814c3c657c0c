; ARMv6-M has no `cbz`.
; target: thumbv6m-none-eabi
; flags: -mattr=+strict-align
; edit assembly: s/\tbx\tlr/.inst.n 0xb101\nnop\n&/
; rule: instruction-set
; says: `cbz r1
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
