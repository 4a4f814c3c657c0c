; RUN: llc -mtriple=thumbv7m-none-eabi -O2 < %s | FileCheck %s
;
; wrong-value in llc-14 -O2, fixed in 19
; input: @f(0x1)
; the result (r0): expected 0x1, got 0x80
; The checks are the output of llc-19 -O2, which is right.
;
; CHECK-LABEL: f:
; CHECK: sub sp, #4
; CHECK: and r0, r0, #1
; CHECK: mov.w r1, #65536
; CHECK: str r1, [sp]
; CHECK: mov r1, sp
; CHECK: orr.w r0, r1, r0, lsl #1
; CHECK: ldrh r0, [r0]
; CHECK: add sp, #4
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

define i15 @f(i32 %v0) {
  %v1 = extractelement <2 x i15> <i15 0, i15 1>, i32 %v0
  ret i15 %v1
}
