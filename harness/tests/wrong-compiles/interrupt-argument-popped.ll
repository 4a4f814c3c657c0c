; An argument is read again after sp has been above it.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit assembly: s/\tldr\t.*\[sp\]/add sp, #4\nsub sp, #4\n&/
; rule: interrupts
; says: an interrupt before `sub sp
define i32 @f(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
  %sum = add i32 %e, 4242
  ret i32 %sum
}
