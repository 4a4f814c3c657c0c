; A conversion helper need not saturate.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit ir: s/call i32 @llvm.fptoui.sat.*/fptoui float %negative to i32/
; rule: helpers
; says: returns anything for a value out of range
define i32 @f(i16 %x) {
  %small = uitofp i16 %x to float
  %negative = fsub float -2.0, %small
  %zero = call i32 @llvm.fptoui.sat.i32.f32(float %negative)
  %sum = add i32 %zero, 4242
  ret i32 %sum
}
declare i32 @llvm.fptoui.sat.i32.f32(float)
