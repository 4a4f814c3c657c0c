; The caller does not expect subnormals to be flushed.
; target: thumbv7em-none-eabihf
; flags: -mcpu=cortex-m4
; edit assembly: s/\tbx\tlr/mov r1, #0x1000000\nvmsr fpscr, r1\n&/
; rule: float-modes
; says: 0x01000000
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
