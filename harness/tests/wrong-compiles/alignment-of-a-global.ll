; A linker may put a global at any address that its alignment allows.
; target: armv5te-none-eabi
; flags: -mattr=+strict-align
; edit ir: s/\(load i32.*align\) 1/\1 4/;s/^@g0[_0-9]* = /&weak /
; rule: alignment
; says: `ldr 
@bytes = global [6 x i8] zeroinitializer, align 1
define i32 @f() {
  %old = load i32, ptr @bytes, align 1
  %new = add i32 %old, 4242
  ret i32 %new
}
