; RUN: llc -mtriple=thumbv7m-none-eabi -O2 < %s | FileCheck %s
;
; wrong-value in llc-14 -O2, fixed in 19
; input: @f(0xc0800000)
; the result (r0): expected 0x1, got 0xfffffffd
; The checks are the output of llc-19 -O2, which is right.
;
; CHECK-LABEL: f:
; CHECK: push {r4, r5, r7, lr}
; CHECK: movs r1, #0
; CHECK: mov r4, r0
; CHECK: bl __aeabi_fcmpge
; CHECK: clz r0, r0
; CHECK: lsrs r5, r0, #5
; CHECK: mov r0, r4
; CHECK: bl __aeabi_f2iz
; CHECK: orrs r0, r5
; CHECK: and r0, r0, #1
; CHECK: pop {r4, r5, r7, pc}

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

define i32 @f(float %v0) {
  %v1 = fptoui float %v0 to i1
  %v2 = fcmp oge float %v0, 0.0
  %v3 = select i1 %v2, i1 %v1, i1 true
  %v4 = zext i1 %v3 to i32
  ret i32 %v4
}
