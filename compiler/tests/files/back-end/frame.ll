declare void @observe(ptr)

; Every size of access, and a stack argument, beyond the reach of an offset.
define double @far_slots(i64 %a, i64 %b, i16 %in_stack, double %x) {
  %padding = alloca [100001 x i8]
  %half = alloca i16
  %long = alloca i64
  %double = alloca double
  store i16 %in_stack, ptr %half
  store i64 %b, ptr %long
  store double %x, ptr %double
  store i8 1, ptr %padding
  call void @observe(ptr %long)
  %h = load i16, ptr %half
  %l = load i64, ptr %long
  %d = load i64, ptr %double
  %wide = zext i16 %h to i64
  %sum = add i64 %l, %wide
  %bits = xor i64 %sum, %d
  %r = bitcast i64 %bits to double
  ret double %r
}

; Each alloca has its alignment, and its own bytes.
define i32 @over_aligned(i32 %a) {
  %byte = alloca i8
  %line = alloca [16 x i32], align 64
  %quad = alloca i32, align 16
  %last = getelementptr i32, ptr %line, i32 15
  store i8 1, ptr %byte
  store i32 %a, ptr %last
  store i32 2, ptr %line
  store i32 3, ptr %quad
  %x = load i32, ptr %last
  %y = load i8, ptr %byte
  %wide = zext i8 %y to i32
  %r = add i32 %x, %wide
  ret i32 %r
}
