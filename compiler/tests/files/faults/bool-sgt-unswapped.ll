; A difference with a high word of zero counts as none.
; triggers: bool-sgt-unswapped
define i32 @sgt(i64 %a, i64 %b) {
  %c = icmp sgt i64 %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; LT does not read Z.
; misses: bool-sgt-unswapped
define i32 @slt(i64 %a, i64 %b) {
  %c = icmp slt i64 %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
