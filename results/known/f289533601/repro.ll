; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon -passes=instcombine -S < %s | FileCheck %s
;
; wrong-value in opt-14 -passes=instcombine | llc-22 -O0, fixed in 15
; input: @f(0x0, 0x1)
; the result (r0): expected 0x0, got 0x1
; The checks are the output of opt-15 -passes=instcombine | llc-22 -O0, which is right.
;
; CHECK-LABEL: @f(
; CHECK: %v2 = icmp slt i32 %v1, 0
; CHECK: %v3 = select i1 %v2, i32 0, i32 %v0
; CHECK: %v4 = icmp ugt i32 %v1, 1
; CHECK: %v5 = select i1 %v4, i32 %v1, i32 %v3
; CHECK: ret i32 %v5

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @f(i32 %v0, i32 %v1) {
  %v2 = icmp slt i32 %v1, 0
  %v3 = select i1 %v2, i32 0, i32 %v0
  %v4 = icmp uge i32 %v1, 2
  %v5 = select i1 %v4, i32 %v1, i32 %v3
  ret i32 %v5
}
