; `+strict-align` is for memory that traps a misaligned access.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3 -mattr=+strict-align
; edit ir: s/align 1/align 2/
; rule: alignment
; says: `ldrh 
define i16 @f(ptr %p) {
  %old = load i16, ptr %p, align 1
  %new = add i16 %old, 4242
  ret i16 %new
}
