; The epilogue's `pop` is not the volatile load of a local.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: /load volatile/d
; rule: volatile
; says: load from an alloca
declare void @sink(i32)
define i32 @f(i32 %x) {
  %slot = alloca i32
  call void @sink(i32 4242)
  store volatile i32 %x, ptr %slot
  %unused = load volatile i32, ptr %slot
  ret i32 0
}
