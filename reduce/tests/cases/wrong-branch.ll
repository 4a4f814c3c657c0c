; A branch that the failure needs ends in two returns.
; input: 4 9
; needs: br i1
; needs: icmp slt
; shape: br icmp.i32
; lacks: phi
define i64 @f(i64 %a, i64 %b) {
entry:
  %less = icmp slt i64 %a, %b
  br i1 %less, label %then, label %join
then:
  %product = mul i64 %a, %b
  br label %join
join:
  %either = phi i64 [ %product, %then ], [ %a, %entry ]
  %result = xor i64 %either, %b
  ret i64 %result
}
