; Memory may start with the byte.
; target: thumbv7m-none-eabi
; flags: -mcpu=cortex-m3
; edit assembly: s/\tldrb\tr0, \[r0\]/ldrb r1, [r0, #-1]\n&/
; rule: bounds
; says: `ldrb r1, [r0, 
define i32 @f(ptr %p) {
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i32
  %sum = add i32 %wide, 4242
  ret i32 %sum
}
