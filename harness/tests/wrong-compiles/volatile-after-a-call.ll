; An access stays on its side of a call.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: /store volatile/{h;d};/^  call void/G
; rule: volatile
; says: not made before `bl 
define void @f() {
  store volatile i32 4242, ptr inttoptr (i32 1342177280 to ptr), align 4
  call void @wait()
  ret void
}
declare void @wait()
