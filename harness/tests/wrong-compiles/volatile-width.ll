; Reading part of a register is another access.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: s/load volatile/load/
; rule: volatile
; says: a 2-byte load from
define i32 @f(ptr %register) {
  %both = load volatile i32, ptr %register, align 4
  %high = lshr i32 %both, 16
  %sum = add i32 %high, 4242
  ret i32 %sum
}
