; A pulse is two stores.
; target: thumbv7em-none-eabihf
; flags: -mcpu=cortex-m4
; edit ir: /store volatile i32 4242/d
; rule: volatile
; says: store of 0x1092
@pins = global i32 0
define void @f() {
  store volatile i32 4242, ptr @pins
  store volatile i32 0, ptr @pins
  ret void
}
