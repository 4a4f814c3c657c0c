; RUN: llc -mtriple=thumbv6m-none-eabi -mattr=+strict-align -O3 < %s | FileCheck %s
;
; wrong-value in llc-14 -O3, fixed in 15
; input: @f(0x0, 0xfff)
; the result (r0): expected 0x1ff, got 0x1f
; The checks are the output of llc-15 -O3, which is right.
;
; CHECK-LABEL: f:
; CHECK: push {r4, r5, r7, lr}
; CHECK: mov r4, r0
; CHECK: ldr r5, .LCPI0_0
; CHECK: ands r5, r1
; CHECK: movs r1, #12
; CHECK: mov r0, r5
; CHECK: bl __aeabi_uidivmod
; CHECK: lsls r0, r4, #12
; CHECK: adds r0, r0, r5
; CHECK: lsrs r0, r1
; CHECK: pop {r4, r5, r7, pc}

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

define i12 @f(i12 %v0, i12 %v1) {
  %v2 = call i12 @llvm.fshr.i12(i12 %v0, i12 %v1, i12 %v1)
  ret i12 %v2
}

declare i12 @llvm.fshr.i12(i12, i12, i12)
