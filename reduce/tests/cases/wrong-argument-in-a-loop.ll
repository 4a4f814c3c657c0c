; Only the later rounds pass a wrong argument.
; input: 5
; shape: sub.i32
; lacks: @sink
declare void @sink(i8 signext)

define void @f(i8 zeroext %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %wrong = sub i8 %n, %i
  call void @sink(i8 signext %wrong)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
