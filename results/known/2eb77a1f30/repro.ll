; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O2 -S < %s | FileCheck %s
;
; wrong-value in opt-14 -O2 | llc-22 -O0, fixed in 16
; input: @f(0x1)
; the result: expected <0x1, 0x1>, got <0x1, 0x0>
; The checks are the output of opt-16 -O2 | llc-22 -O0, which is right.
;
; CHECK-LABEL: @helper0(
; CHECK: %v1 = tail call { i1, i1 } @llvm.smul.with.overflow.i1(i1 %v0, i1 true)
; CHECK: ret { i1, i1 } %v1
; CHECK-LABEL: @f(
; CHECK: %v2 = load i32, ptr %v0, align 8
; CHECK: %1 = and i32 %v2, 1
; CHECK: %v3 = icmp ne i32 %1, 0
; CHECK: %v4 = tail call { i1, i1 } @helper0(i1 %v3)
; CHECK: %v5 = extractvalue { i1, i1 } %v4, 0
; CHECK: %v6 = zext i1 %v5 to i32
; CHECK: %v7 = getelementptr i8, ptr %v0, i32 8
; CHECK: store i32 %v6, ptr %v7, align 8
; CHECK: %v8 = extractvalue { i1, i1 } %v4, 1
; CHECK: %v9 = zext i1 %v8 to i32
; CHECK: %v10 = getelementptr i8, ptr %v0, i32 16
; CHECK: store i32 %v9, ptr %v10, align 8
; CHECK: ret void

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define { i1, i1 } @helper0(i1 %v0) noinline {
  %v1 = call { i1, i1 } @llvm.smul.with.overflow.i1(i1 %v0, i1 true)
  ret { i1, i1 } %v1
}

define void @f(i8* %v0) {
  %v1 = getelementptr i8, i8* %v0, i32 0
  %t1 = bitcast i8* %v1 to i32*
  %v2 = load i32, i32* %t1, align 8
  %v3 = trunc i32 %v2 to i1
  %v4 = call { i1, i1 } @helper0(i1 %v3)
  %v5 = extractvalue { i1, i1 } %v4, 0
  %v6 = zext i1 %v5 to i32
  %v7 = getelementptr i8, i8* %v0, i32 8
  %t2 = bitcast i8* %v7 to i32*
  store i32 %v6, i32* %t2, align 8
  %v8 = extractvalue { i1, i1 } %v4, 1
  %v9 = zext i1 %v8 to i32
  %v10 = getelementptr i8, i8* %v0, i32 16
  %t3 = bitcast i8* %v10 to i32*
  store i32 %v9, i32* %t3, align 8
  ret void
}

declare { i1, i1 } @llvm.smul.with.overflow.i1(i1, i1)
