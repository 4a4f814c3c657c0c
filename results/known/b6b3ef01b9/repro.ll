; RUN: llc -mtriple=thumbv6m-none-eabi -mattr=+strict-align -O3 < %s | FileCheck %s
;
; wrong-value in llc-14 -O3, fixed in 15
; input: @f(0x4)
; the result (r0): expected 0x0, got 0x1
; The checks are the output of llc-15 -O3, which is right.
;
; CHECK-LABEL: f:
; CHECK: lsls r1, r0, #29
; CHECK: beq .LBB0_2
; CHECK: movs r1, #6
; CHECK: ands r1, r0
; CHECK: lsrs r1, r1, #1
; CHECK: orrs r1, r0
; CHECK: movs r2, #4
; CHECK: ands r2, r0
; CHECK: lsrs r0, r2, #2
; CHECK: orrs r0, r1
; CHECK: movs r1, #7
; CHECK: bics r1, r0
; CHECK: mvns r0, r0
; CHECK: lsls r0, r0, #30
; CHECK: lsrs r0, r0, #31
; CHECK: subs r0, r1, r0
; CHECK: ldr r1, .LCPI0_0
; CHECK: lsrs r2, r0, #2
; CHECK: ands r0, r1
; CHECK: ands r2, r1
; CHECK: adds r0, r0, r2
; CHECK: lsrs r1, r0, #4
; CHECK: adds r0, r0, r1
; CHECK: ldr r1, .LCPI0_1
; CHECK: ands r1, r0
; CHECK: ldr r0, .LCPI0_2
; CHECK: muls r0, r1, r0
; CHECK: lsrs r0, r0, #24
; CHECK: bx lr
; CHECK: movs r0, #3
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

define i3 @f(i3 %v0) {
  %v1 = call i3 @llvm.ctlz.i3(i3 %v0, i1 false)
  ret i3 %v1
}

declare i3 @llvm.ctlz.i3(i3, i1)
