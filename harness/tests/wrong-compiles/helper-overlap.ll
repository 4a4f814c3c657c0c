; `memcpy` may copy in any order.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit assembly: s/memmove/memcpy/
; rule: helpers
; says: which overlap
define i32 @f(ptr %from, i32 %count) {
  %to = getelementptr i8, ptr %from, i32 2
  %length = and i32 %count, 7
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %length, i1 false)
  ret i32 4242
}
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
