; A polling loop reads its flag anew each time.
; target: thumbv6m-none-eabi
; flags: -mattr=+strict-align
; edit ir: s/br i1 %is_busy, label %wait,/br/
; rule: volatile
; says: not made before
define i32 @f(ptr %uart) {
entry:
  br label %wait
wait:
  %status = load volatile i32, ptr %uart, align 4
  %ready = and i32 %status, 32
  %is_busy = icmp eq i32 %ready, 0
  br i1 %is_busy, label %wait, label %done
done:
  ret i32 4242
}
