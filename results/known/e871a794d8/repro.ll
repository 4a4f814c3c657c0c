; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon -passes=instcombine -S < %s | FileCheck %s
;
; wrong-value in opt-14 -passes=instcombine | llc-22 -O0, fixed in 19
; input: @f(0x0)
; the result (s0): expected a NaN, got 0xffc00000
; The checks are the output of opt-19 -passes=instcombine | llc-22 -O0, which is right.
;
; CHECK-LABEL: @f(
; CHECK: %v1 = uitofp i32 %v0 to float
; CHECK: %v2 = frem float 0.000000e+00, %v1
; CHECK: %v3 = call float @llvm.fabs.f32(float %v2)
; CHECK: ret float %v3

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define float @f(i32 %v0) {
  %v1 = uitofp i32 %v0 to float
  %v2 = frem float 0.0, %v1
  %v3 = call float @llvm.copysign.f32(float %v2, float 0.0)
  ret float %v3
}

declare float @llvm.copysign.f32(float, float)
