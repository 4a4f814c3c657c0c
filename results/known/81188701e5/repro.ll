; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O0 < %s | FileCheck %s
;
; wrong-value in llc-22 -O0, still wrong in 22
; input: @f(0x0)
; the result (r1:r0): expected 0xfffffffe, got 0x7ffffffe
; The checks are the output of llc-16 -O0, which is right.
;
; CHECK-LABEL: f:
; CHECK: sub sp, sp, #4
; CHECK: str r1, [sp]
; CHECK: mov r1, r0
; CHECK: ldr r0, [sp]
; CHECK: mvn r0, #-2147483647
; CHECK: lsr r0, r0, r1
; CHECK: rsb r3, r1, #32
; CHECK: mvn r2, #0
; CHECK: orr r0, r0, r2, lsl r3
; CHECK: sub r1, r1, #32
; CHECK: cmp r1, #0
; CHECK: mvnpl r0, #0
; CHECK: orr r0, r0, #-2147483648
; CHECK: mov r1, #0
; CHECK: add sp, sp, #4
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i64 @f(i64 %v0) {
  %v1 = ashr i64 -2147483650, %v0
  %v2 = trunc i64 %v1 to i32
  %v3 = or i32 -2147483648, %v2
  %v4 = zext i32 %v3 to i64
  ret i64 %v4
}
