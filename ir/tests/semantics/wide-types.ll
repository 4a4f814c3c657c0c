; @multiply ffffffffffffffff ffffffffffffffff -> fffffffffffffffe0000000000000001
define i128 @multiply(i128 %x, i128 %y) { %r = mul i128 %x, %y  ret i128 %r }

; @overflows 10000000000000000 8000000000000000 -> poison
; @overflows ffffffffffffffff0000000000000000 8000000000000000 -> 80000000000000000000000000000000
define i128 @overflows(i128 %x, i128 %y) { %r = mul nsw i128 %x, %y  ret i128 %r }

; @divide 80000000000000000000000000000000 ffffffffffffffffffffffffffffffff -> undefined
; @divide 80000000000000000000000000000000 2 -> c0000000000000000000000000000000
define i128 @divide(i128 %x, i128 %y) { %r = sdiv i128 %x, %y  ret i128 %r }

; @rotate 13 62 -> c000000000000000000000004
declare i100 @llvm.fshl.i100(i100, i100, i100)
define i100 @rotate(i100 %x, i100 %n) {
  %r = call i100 @llvm.fshl.i100(i100 %x, i100 %x, i100 %n)
  ret i100 %r
}

; 2048 + 1 is a tie, and 65504 + 16 rounds up to infinity.
; @add_half 6800 3c00 -> 6800
; @add_half 6801 3c00 -> 6802
; @add_half 7bff 4c00 -> 7c00
; @add_half 7c00 fc00 -> nan
define half @add_half(half %x, half %y) { %r = fadd half %x, %y  ret half %r }

; Rounded once. By way of a float it would be 4f40.
; @to_bfloat bf7fffff -> 4f3f
define bfloat @to_bfloat(i32 %x) { %r = uitofp i32 %x to bfloat  ret bfloat %r }

; @third -> 3ffd5555555555555555555555555555
define fp128 @third() {
  %r = fdiv fp128 0xL00000000000000003FFF000000000000, 0xL00000000000000004000800000000000
  ret fp128 %r
}

; @narrow 3fff0000000000000800000000000001 -> 3ff0000000000001
; @narrow 3fff0000000000000800000000000000 -> 3ff0000000000000
define double @narrow(fp128 %x) { %r = fptrunc fp128 %x to double  ret double %r }

; @nested 1 2 3 9 -> 1 2 9
define { i8, [2 x i32] } @nested({ i8, [2 x i32] } %s, i32 %x) {
  %r = insertvalue { i8, [2 x i32] } %s, i32 %x, 1, 1
  ret { i8, [2 x i32] } %r
}

; A load skips the padding.
; @padded 20000000 -> 0 7060504 908
define { i8, i32, i16 } @padded(ptr %p) { %r = load { i8, i32, i16 }, ptr %p  ret { i8, i32, i16 } %r }

; @pointers 20000000 -> 5
define i8 @pointers(ptr %p) {
  %all = getelementptr i8, ptr %p, <2 x i32> <i32 2, i32 5>
  %last = extractelement <2 x ptr> %all, i32 1
  %r = load i8, ptr %last
  ret i8 %r
}
