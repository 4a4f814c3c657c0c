; (a & (b | c)) & d skips d.
; triggers: subzero-nested-or
define i32 @right_operand(i1 %a, i1 %b, i1 %c, i1 %d) {
  %bc = or i1 %b, %c
  %abc = and i1 %a, %bc
  %t = and i1 %abc, %d
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; In ((b | c) & a) & d the or is a left operand.
; misses: subzero-nested-or
define i32 @left_operand(i1 %a, i1 %b, i1 %c, i1 %d) {
  %bc = or i1 %b, %c
  %bca = and i1 %bc, %a
  %t = and i1 %bca, %d
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; In d & (a & (b | c)) the inherited target is the right one.
; misses: subzero-nested-or
define i32 @nothing_to_skip(i1 %a, i1 %b, i1 %c, i1 %d) {
  %bc = or i1 %b, %c
  %abc = and i1 %a, %bc
  %t = and i1 %d, %abc
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; In (a | (b | c)) & d the outer or supplies it.
; misses: subzero-nested-or
define i32 @inside_its_own_kind(i1 %a, i1 %b, i1 %c, i1 %d) {
  %bc = or i1 %b, %c
  %abc = or i1 %a, %bc
  %t = and i1 %abc, %d
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
