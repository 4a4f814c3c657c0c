; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon '-passes=instcombine<no-verify-fixpoint>' -S < %s | FileCheck %s
;
; wrong-value in opt-19 -passes=instcombine | llc-22 -O0, fixed in 22
; input: @f(0x7fe00000)
; the result (r0): expected 0x1, got 0x0
; The checks are the output of opt-22 -passes=instcombine | llc-22 -O0, which is right.
;
; CHECK-LABEL: @f(
; CHECK: %v4 = fcmp uno float %v0, 0.000000e+00
; CHECK: ret i1 %v4

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i1 @f(float %v0) {
  %v1 = fcmp ugt float %v0, 0.0
  %v2 = fsub nnan float -0.0, %v0
  %v3 = select i1 %v1, float %v0, float %v2
  %v4 = fcmp uno float %v3, 0.0
  ret i1 %v4
}
