; 0x101 misses the case for 1.
; triggers: backend-switch-upper-bits
define i32 @upper_bits(i32 %a) {
  %wide = or i32 %a, 256
  %byte = trunc i32 %wide to i8
  switch i8 %byte, label %no [ i8 1, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}

; Nothing is above the byte.
; misses: backend-switch-upper-bits
define i32 @clean(i32 %a) {
  %wide = and i32 %a, 255
  %byte = trunc i32 %wide to i8
  switch i8 %byte, label %no [ i8 1, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}
