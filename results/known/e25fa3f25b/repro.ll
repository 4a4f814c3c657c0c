; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O2 -S < %s | FileCheck %s
;
; wrong-value in opt-14 -O2 | llc-22 -O0, fixed in 19
; input: @f(<0x1, 0x0>)
; the result (d0): expected <0x0, 0x0>, got <0x1, 0x0>
; The checks are the output of opt-19 -O2 | llc-22 -O0, which is right.
;
; CHECK-LABEL: @f(
; CHECK: %v1 = tail call <2 x i32> @llvm.fshr.v2i32(<2 x i32> %v0, <2 x i32> zeroinitializer, <2 x i32> <i32 0, i32 1>)
; CHECK: ret <2 x i32> %v1

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define <2 x i32> @f(<2 x i32> %v0) {
  %v1 = call <2 x i32> @llvm.fshr.v2i32(<2 x i32> %v0, <2 x i32> zeroinitializer, <2 x i32> <i32 0, i32 1>)
  ret <2 x i32> %v1
}

declare <2 x i32> @llvm.fshr.v2i32(<2 x i32>, <2 x i32>, <2 x i32>)
