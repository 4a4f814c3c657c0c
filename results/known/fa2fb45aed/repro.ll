; RUN: llc -mtriple=armv8a-linux-gnueabihf -mattr=+neon -O2 < %s | FileCheck %s
;
; wrong-value in llc-19 -O2, fixed in 22
; input: @f(0x0)
; the result: expected <0x0, 0x1>, got <0x0, 0x0>
; The checks are the output of llc-22 -O2, which is right.
;
; CHECK-LABEL: helper0:
; CHECK: eor r1, r0, #1
; CHECK: bx lr
; CHECK-LABEL: f:
; CHECK: push {r4, lr}
; CHECK: mov r4, r0
; CHECK: ldr r0, [r0]
; CHECK: bl helper0
; CHECK: and r1, r1, #1
; CHECK: and r0, r0, #1
; CHECK: str r1, [r4, #16]
; CHECK: str r0, [r4, #8]
; CHECK: pop {r4, pc}

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv8a-unknown-linux-gnueabihf"

define { i1, i1 } @helper0(i1 %v0) noinline {
  %v1 = xor i1 %v0, true
  %v2 = call { i1, i1 } @llvm.sadd.with.overflow.i1(i1 true, i1 %v1)
  ret { i1, i1 } %v2
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load i32, ptr %v1, align 8
  %v3 = trunc i32 %v2 to i1
  %v4 = call { i1, i1 } @helper0(i1 %v3)
  %v5 = extractvalue { i1, i1 } %v4, 0
  %v6 = zext i1 %v5 to i32
  %v7 = getelementptr i8, ptr %v0, i32 8
  store i32 %v6, ptr %v7, align 8
  %v8 = extractvalue { i1, i1 } %v4, 1
  %v9 = zext i1 %v8 to i32
  %v10 = getelementptr i8, ptr %v0, i32 16
  store i32 %v9, ptr %v10, align 8
  ret void
}

declare { i1, i1 } @llvm.sadd.with.overflow.i1(i1, i1)
