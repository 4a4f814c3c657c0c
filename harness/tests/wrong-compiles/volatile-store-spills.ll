; A store to three bytes of a device also writes the register after them.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: s/store volatile i24/store volatile i32/
; rule: volatile
; says: a 4-byte store
define void @f() {
  store volatile i24 4242, ptr inttoptr (i32 1073741824 to ptr), align 4
  ret void
}
