; `ldrd` and `ldm` need a multiple of 4 on every CPU.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: s/align 2/align 4/
; rule: alignment
; says: must be a multiple of 4
define i64 @f(ptr %p) {
  %old = load i64, ptr %p, align 2
  %new = add i64 %old, 4242
  ret i64 %new
}
