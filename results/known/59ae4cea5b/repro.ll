; RUN: llc -mtriple=armv5te-none-eabi -mattr=+strict-align -O1 < %s | FileCheck %s
;
; wrong-value in llc-22 -O1, still wrong in 22
; input: @f(0xffffffff, 0xffffffff, 0x0, 0x0)
; the result (r0): expected 0x0, got 0xffffffff
; The checks are the output of llc-19 -O1, which is right.
;
; CHECK-LABEL: f:
; CHECK: mov r12, #0
; CHECK: adds r0, r0, r1
; CHECK: adc r0, r12, #0
; CHECK: and r0, r0, #1
; CHECK: cmp r0, r2
; CHECK: mov r1, #0
; CHECK: movge r1, #1
; CHECK: cmp r0, #0
; CHECK: mov r0, #0
; CHECK: mvneq r0, #0
; CHECK: tst r3, r1
; CHECK: bxne lr
; CHECK: cmp r12, #0
; CHECK: movne r0, #0
; CHECK: bxne lr
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv5te-unknown-none-eabi"

define i32 @f(i32 %v0, i32 %v1, i32 %v2, i1 %v3) {
b0:
  %v4 = add i32 %v0, %v1
  %v5 = icmp ult i32 %v4, %v0
  %v6 = zext i1 %v5 to i32
  %v7 = icmp uge i32 0, %v6
  %v8 = sext i1 %v7 to i32
  %v9 = icmp sge i32 %v6, %v2
  %v10 = select i1 %v3, i1 %v9, i1 false
  %v11 = or i1 %v10, true
  br i1 %v11, label %b1, label %b2
b1:
  ret i32 %v8
b2:
  ret i32 0
}
