; RUN: llc -mtriple=thumbv7em-none-eabihf -mcpu=cortex-m4 -O3 < %s | FileCheck %s
;
; wrong-value in llc-19 -O3, fixed in 22
; input: @f()
; the result (r0): expected 0x1, got 0x0
; The checks are the output of llc-22 -O3, which is right.
;
; CHECK-LABEL: f:
; CHECK: movs r0, #1
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7em-unknown-none-eabihf"

define i32 @f() {
b0:
  %v0 = icmp ule i1 false, true
  %v1 = icmp ule i1 false, true
  %v2 = or i1 %v1, %v0
  br i1 %v2, label %b1, label %b2
b1:
  ret i32 1
b2:
  ret i32 0
}
