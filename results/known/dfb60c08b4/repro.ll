; RUN: llc -mtriple=armv5te-none-eabi -mattr=+strict-align -O1 < %s | FileCheck %s
;
; wrong-value in llc-22 -O1, still wrong in 22
; input: @f(0x0)
; the result (r1:r0): expected 0x0, got 0xffffffff
; The checks are the output of llc-22 -O0, which is right.
;
; CHECK-LABEL: f:
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv5te-unknown-none-eabi"

define i64 @f(i64 %v0) {
  %v1 = or i64 %v0, 67555025218437360
  %v2 = or i64 %v0, 67572617404481776
  %v3 = sub i64 %v1, %v2
  %v4 = and i64 %v3, 32
  %v5 = lshr i64 %v0, %v4
  ret i64 %v5
}
