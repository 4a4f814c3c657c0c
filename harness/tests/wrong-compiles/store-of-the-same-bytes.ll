; Another thread may write the counter while this one does not.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: s/^  br i1/  %old = load volatile i32, ptr %counter\n  store volatile i32 %old, ptr %counter\n&/
; rule: invented-store
; says: which the program does not write
define void @f(ptr dereferenceable(4) align 4 %counter, i1 %resets) {
  br i1 %resets, label %reset, label %done
reset:
  store i32 4242, ptr %counter
  br label %done
done:
  ret void
}
