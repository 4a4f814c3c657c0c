; The failure needs an instruction of each function.
; input: 6 2
; needs: mul
; needs: udiv
; shape: mul.i32 udiv.i32
; lacks: @helper
define i32 @helper(i32 %a, i32 %b) {
entry:
  %slot = alloca i32
  store i32 %a, ptr %slot
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %none, label %divide
none:
  ret i32 0
divide:
  %kept = load i32, ptr %slot
  %quotient = udiv i32 %kept, %b
  ret i32 %quotient
}

define i32 @f(i32 %a, i32 %b) {
  %quotient = call i32 @helper(i32 %a, i32 %b)
  %product = mul i32 %quotient, %b
  ret i32 %product
}
