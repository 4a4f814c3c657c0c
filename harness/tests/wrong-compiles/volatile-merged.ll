; Two registers are not one `strd`.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: s/store volatile/store/
; rule: volatile
; says: `strd 
define i32 @f(ptr %registers, i32 %first, i32 %second) {
  store volatile i32 %first, ptr %registers, align 4
  %next = getelementptr i32, ptr %registers, i32 1
  store volatile i32 %second, ptr %next, align 4
  ret i32 4242
}
