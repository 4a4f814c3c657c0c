; What does not fold is materialized once, and tested where it is used.

; folded: cmp movlo tst beq
define i32 @used_in_another_block(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, %b
  br label %later
later:
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: cmp movgt tst movne tst movne sub
define i32 @two_selects(i32 %a, i32 %b) {
  %c = icmp sgt i32 %a, %b
  %high = select i1 %c, i32 %a, i32 %b
  %low = select i1 %c, i32 %b, i32 %a
  %r = sub i32 %high, %low
  ret i32 %r
}

; The extension uses the register as it is.
; folded: cmp moveq tst beq
define i32 @branch_and_extension(i32 %a) {
  %c = icmp eq i32 %a, 1
  %wide = zext i1 %c to i32
  br i1 %c, label %yes, label %no
yes:
  ret i32 %wide
no:
  ret i32 %a
}

; folded: cmp moveq eor tst beq
define i32 @xor_is_no_consumer(i32 %a) {
  %c = icmp eq i32 %a, 1
  %not = xor i1 %c, true
  br i1 %not, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: cmp moveq tst beq
define i32 @freeze_is_no_consumer(i32 %a) {
  %c = icmp eq i32 %a, 1
  %frozen = freeze i1 %c
  br i1 %frozen, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: cmp moveq tst beq tst beq
define i32 @one_consumer_twice(i32 %a) {
  %c = icmp eq i32 %a, 1
  %same = and i1 %c, %c
  br i1 %same, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
