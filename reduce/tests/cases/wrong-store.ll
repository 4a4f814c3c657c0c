; A wrong store becomes a wrong result, and the memory goes.
; input: buffer buffer 900 77
; shape: sub.i32
; has: buffers: [], globals: []
; lacks: 77
; lacks: @g
; lacks: nsw
; lacks: optsize
@g = global i64 5

define void @f(ptr %unused, ptr %out, i64 %a, i64 %b) optsize {
  %old = load i64, ptr @g
  %sum = add i64 %old, %a
  %wrong = sub nsw i64 %sum, %b
  store volatile i64 %wrong, ptr %out
  ret void
}
