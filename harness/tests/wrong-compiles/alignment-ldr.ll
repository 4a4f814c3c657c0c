; ARMv6-M has no misaligned access.
; target: thumbv6m-none-eabi
; flags: -mattr=+strict-align
; edit ir: s/align 2/align 4/
; rule: alignment
; says: `ldr r0, [r0]`
define i32 @f(ptr %p) {
  %old = load i32, ptr %p, align 2
  %new = add i32 %old, 4242
  ret i32 %new
}
