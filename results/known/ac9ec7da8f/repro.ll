; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O2 < %s | FileCheck %s
;
; wrong-value in llc-14 -O2, fixed in 15
; input: @f(0x1)
; the result: expected <0x2, 0x0>, got <0x2, 0x1>
; The checks are the output of llc-15 -O2, which is right.
;
; CHECK-LABEL: helper0:
; CHECK: sbfx r0, r0, #0, #2
; CHECK: mov r1, #0
; CHECK: sub r0, r1, r0, lsl #1
; CHECK: lsl r1, r0, #30
; CHECK: subs r1, r0, r1, asr #30
; CHECK: movwne r1, #1
; CHECK: bx lr
; CHECK-LABEL: f:
; CHECK: push {r4, lr}
; CHECK: mov r4, r0
; CHECK: ldr r0, [r0]
; CHECK: bl helper0
; CHECK: and r1, r1, #1
; CHECK: and r0, r0, #3
; CHECK: str r1, [r4, #16]
; CHECK: str r0, [r4, #8]
; CHECK: pop {r4, pc}

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define { i2, i1 } @helper0(i2 %v0) noinline {
  %v1 = call { i2, i1 } @llvm.smul.with.overflow.i2(i2 %v0, i2 -2)
  ret { i2, i1 } %v1
}

define void @f(i8* %v0) {
  %v1 = getelementptr i8, i8* %v0, i32 0
  %t1 = bitcast i8* %v1 to i32*
  %v2 = load i32, i32* %t1, align 8
  %v3 = trunc i32 %v2 to i2
  %v4 = call { i2, i1 } @helper0(i2 %v3)
  %v5 = extractvalue { i2, i1 } %v4, 0
  %v6 = zext i2 %v5 to i32
  %v7 = getelementptr i8, i8* %v0, i32 8
  %t2 = bitcast i8* %v7 to i32*
  store i32 %v6, i32* %t2, align 8
  %v8 = extractvalue { i2, i1 } %v4, 1
  %v9 = zext i1 %v8 to i32
  %v10 = getelementptr i8, i8* %v0, i32 16
  %t3 = bitcast i8* %v10 to i32*
  store i32 %v9, i32* %t3, align 8
  ret void
}

declare { i2, i1 } @llvm.smul.with.overflow.i2(i2, i2)
