; RUN: llc -mtriple=thumbv7m-none-eabi -O0 -global-isel -global-isel-abort=0 < %s | FileCheck %s
;
; wrong-value in llc-22 -O0 -global-isel -global-isel-abort=0, still wrong in 22
; input: @f()
; the result (r0): expected 0xd9066b5, got 0x3c3a29ba
; The checks are the output of llc-19 -O0 -global-isel -global-isel-abort=0, which is right.
;
; CHECK-LABEL: f:
; CHECK: ldr r0, .LCPI0_0
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

define i32 @f() minsize {
  ret i32 227567285
}
