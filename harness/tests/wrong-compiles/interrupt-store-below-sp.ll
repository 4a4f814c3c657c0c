; The stack has no red zone.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit assembly: s/\tbx\tlr/str r0, [sp, #-8]\nmovs r0, #1\nldr r0, [sp, #-8]\n&/
; rule: interrupts
; says: an interrupt before `ldr r0, [sp
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
