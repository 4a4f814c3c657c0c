; RUN: llc -mtriple=thumbv7m-none-eabi -O3 < %s | FileCheck %s
;
; wrong-value in llc-22 -O3, still wrong in 22
; input: @f(0x0)
; the result (r1:r0): expected 0x1, got 0x100000001
; The checks are the output of llc-16 -O3, which is right.
;
; CHECK-LABEL: f:
; CHECK: and r0, r0, #32
; CHECK: movs r3, #1
; CHECK: eor r1, r0, #32
; CHECK: subs.w r2, r0, #32
; CHECK: lsl.w r0, r3, r0
; CHECK: lsr.w r1, r3, r1
; CHECK: it pl
; CHECK: lslpl.w r1, r3, r2
; CHECK: it pl
; CHECK: movpl r0, #0
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

define i64 @f(i64 %v0) {
  %v1 = and i64 %v0, 32
  %v2 = shl i64 1, %v1
  ret i64 %v2
}
