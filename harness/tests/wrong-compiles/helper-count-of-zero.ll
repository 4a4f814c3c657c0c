; libgcc does not say what `__clzsi2(0)` is.
; target: thumbv6m-none-eabi
; flags: -mattr=+strict-align
; edit ir: s/i1 false/i1 true/
; rule: helpers
; says: returns any count for 0
define i32 @f(i32 %x) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %sum = add i32 %zeros, 4242
  ret i32 %sum
}
declare i32 @llvm.ctlz.i32(i32, i1)
