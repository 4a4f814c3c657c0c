; Reading a register twice may take two bytes from a queue.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit assembly: s/\tldr\tr0, \[r0\]/ldr r1, [r0]\n&/
; rule: volatile
; says: none before the next call
define i32 @f(ptr %p) {
  %old = load volatile i32, ptr %p, align 4
  %new = add i32 %old, 4242
  ret i32 %new
}
