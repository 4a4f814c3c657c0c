; What the failure needs stays, and its neighbours go.
; input: 1 buffer buffer
; needs: nuw
; needs: minsize
; needs: store volatile
; needs: call void @sink
; shape: add.i32 call store.i32
; has: declare void @sink()
; has: buffers: [[0, 0, 0, 0]]
; lacks: nsw
; lacks: noinline
; lacks: 12345
; lacks: signext
declare void @sink(i32, double)

define void @f(i8 signext %x, ptr %first, ptr %second) minsize noinline {
  %wide = sext i8 %x to i32
  %sum = add nuw nsw i32 %wide, 12345
  store i32 %sum, ptr %first
  store volatile i32 %sum, ptr %second
  call void @sink(i32 %sum, double 2.5)
  ret void
}
