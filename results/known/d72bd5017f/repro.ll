; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O2 < %s | FileCheck %s
;
; wrong-value in llc-14 -O2, fixed in 15
; input: @f(0x0)
; the result (r1:r0): expected 0x8000000000000000, got 0x80000000ffffffe0
; The checks are the output of llc-15 -O2, which is right.
;
; CHECK-LABEL: f:
; CHECK: mov r0, #0
; CHECK: mov r1, #-2147483648
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i64 @f(i8 %v0) {
  %v1 = or i8 %v0, 8
  %v2 = zext i8 %v1 to i64
  %v3 = shl i64 1, %v2
  %v4 = and i64 %v3, %v2
  %v5 = ashr i64 -9223372036854775808, %v4
  ret i64 %v5
}
