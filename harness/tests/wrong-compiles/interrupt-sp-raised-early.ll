; For one instruction, sp is above a value that is still needed.
; target: thumbv6m-none-eabi
; flags: -mattr=+strict-align
; edit assembly: s/\tbx\tlr/push {r0, r1}\nadd sp, #8\nsub sp, #8\npop {r0, r1}\n&/
; rule: interrupts
; says: an interrupt before `sub sp
define i32 @f(i32 %x) {
  %sum = add i32 %x, 4242
  ret i32 %sum
}
