; RUN: llc -mtriple=thumbv6m-none-eabi -mattr=+strict-align -O2 < %s | FileCheck %s
;
; wrong-value in llc-22 -O2, still wrong in 22
; input: @f(0x0)
; the result (r0): expected 0xe0000001, got 0x1fffffff
; The checks are the output of llc-19 -O2, which is right.
;
; CHECK-LABEL: f:
; CHECK: movs r1, #1
; CHECK: ands r1, r0
; CHECK: ldr r2, .LCPI0_0
; CHECK: subs r0, r1, r2
; CHECK: bhs .LBB0_2
; CHECK: subs r0, r2, r1
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

define i32 @f(i32 %v0) {
  %v1 = and i32 %v0, 1
  %v2 = sub i32 %v1, -536870911
  %v3 = sub i32 -536870911, %v1
  %v4 = icmp ugt i32 -536870911, %v1
  %v5 = select i1 %v4, i32 %v3, i32 %v2
  ret i32 %v5
}
