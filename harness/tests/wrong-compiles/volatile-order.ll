; A device sees its registers written in order.
; target: thumbv7em-none-eabihf
; flags: -mcpu=cortex-m4
; edit ir: /store volatile i8 1,/{h;d};/store volatile i32/G
; rule: volatile
; says: a 1-byte store of 0x1 to 0x40011000
define void @f() {
  store volatile i8 1, ptr inttoptr (i32 1073811456 to ptr), align 4
  store volatile i32 4242, ptr inttoptr (i32 1073811464 to ptr), align 4
  ret void
}
