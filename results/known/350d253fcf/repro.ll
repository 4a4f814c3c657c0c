; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon -passes=instcombine -S < %s | FileCheck %s
;
; wrong-value in opt-14 -passes=instcombine | llc-22 -O0, fixed in 22
; input: @f(0xffe00000)
; the result (s0): expected 0xffe00000, got 0x7fe00000
; The checks are the output of opt-22 -passes=instcombine | llc-22 -O0, which is right.
;
; CHECK-LABEL: @f(
; CHECK: %v1 = fcmp ugt float %v0, 0.000000e+00
; CHECK: %v2 = fsub float 0.000000e+00, %v0
; CHECK: %v3 = select i1 %v1, float %v0, float %v2
; CHECK: ret float %v3

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define float @f(float %v0) {
  %v1 = fcmp ugt float %v0, 0.0
  %v2 = fsub float 0.0, %v0
  %v3 = select i1 %v1, float %v0, float %v2
  ret float %v3
}
