; A delay loop counts in a volatile local.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: /store volatile/d
; rule: volatile
; says: an alloca
define i32 @f(i32 %x) {
  %slot = alloca i32
  store volatile i32 %x, ptr %slot
  ret i32 4242
}
