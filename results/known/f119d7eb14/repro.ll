; RUN: llc -mtriple=thumbv7m-none-eabi -O0 -global-isel -global-isel-abort=0 < %s | FileCheck %s
;
; trap in llc-22 -O0 -global-isel -global-isel-abort=0, still wrong in 22
; input: @f(0x0)
; the run: expected a return, got jump out of the code (0x19012746) at f
; The checks are the output of llc-22 -O0, which is right.
;
; CHECK-LABEL: f:
; CHECK: clz r0, r0
; CHECK: lsrs r0, r0, #5
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

define i1 @f(ptr %v0) {
  %v1 = icmp eq ptr %v0, null
  ret i1 %v1
}
