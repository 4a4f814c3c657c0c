; For one instruction, sp is above what the caller keeps on the stack.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit assembly: s/\tbx\tlr/add sp, #8\nsub sp, #8\n&/
; rule: interrupts
; says: outside the function's stack
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
