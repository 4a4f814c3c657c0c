; RUN: llc -mtriple=armv5te-none-eabi -mattr=+strict-align -O2 < %s | FileCheck %s
;
; wrong-value in llc-22 -O2, still wrong in 22
; input: @f(<0x0, 0x0>)
; the result: expected <0x0, 0x0>, got <0xffffffff00000000, 0xffffffff00000000>
; The checks are the output of llc-22 -O0, which is right.
;
; CHECK-LABEL: helper0:
; CHECK: push {r4, lr}
; CHECK: sub sp, sp, #24
; CHECK: str r3, [sp]
; CHECK: str r2, [sp, #4]
; CHECK: str r1, [sp, #8]
; CHECK: str r0, [sp, #12]
; CHECK: mov r0, #0
; CHECK: mov r1, r0
; CHECK: str r1, [sp, #16]
; CHECK: str r0, [sp, #20]
; CHECK: b .LBB0_1
; CHECK: ldr r2, [sp, #4]
; CHECK: ldr r12, [sp, #16]
; CHECK: ldr lr, [sp]
; CHECK: ldr r0, [sp, #12]
; CHECK: ldr r3, [sp, #20]
; CHECK: ldr r4, [sp, #8]
; CHECK: rsb r1, r3, #32
; CHECK: lsr r1, r0, r1
; CHECK: orr r1, r1, r4, lsl r3
; CHECK: sub r4, r3, #32
; CHECK: cmp r4, #0
; CHECK: lslpl r1, r0, r4
; CHECK: lsl r0, r0, r3
; CHECK: movpl r0, #0
; CHECK: rsb r3, r12, #32
; CHECK: lsr r3, r2, r3
; CHECK: orr r3, r3, lr, lsl r12
; CHECK: sub lr, r12, #32
; CHECK: cmp lr, #0
; CHECK: lslpl r3, r2, lr
; CHECK: lsl r2, r2, r12
; CHECK: movpl r2, #0
; CHECK: add sp, sp, #24
; CHECK: pop {r4, pc}
; CHECK-LABEL: f:
; CHECK: push {r11, lr}
; CHECK: sub sp, sp, #8
; CHECK: mov r3, r0
; CHECK: str r3, [sp]
; CHECK: ldr r0, [r3]
; CHECK: ldr r1, [r3, #4]
; CHECK: ldr r2, [r3, #8]
; CHECK: ldr r3, [r3, #12]
; CHECK: bl helper0
; CHECK: mov r12, r0
; CHECK: ldr r0, [sp]
; CHECK: str r12, [sp, #4]
; CHECK: mov r12, r1
; CHECK: ldr r1, [sp, #4]
; CHECK: str r12, [r0, #20]
; CHECK: str r1, [r0, #16]
; CHECK: str r3, [r0, #28]
; CHECK: str r2, [r0, #24]
; CHECK: add sp, sp, #8
; CHECK: pop {r11, pc}

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv5te-unknown-none-eabi"

define <2 x i64> @helper0(<2 x i64> %v0) noinline {
b0:
  %v1 = shufflevector <2 x i64> zeroinitializer, <2 x i64> zeroinitializer, <2 x i32> zeroinitializer
  br label %b1
b1:
  %v2 = shl <2 x i64> %v0, %v1
  ret <2 x i64> %v2
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load i64, ptr %v1, align 8
  %v3 = insertelement <2 x i64> zeroinitializer, i64 %v2, i32 0
  %v4 = getelementptr i8, ptr %v0, i32 8
  %v5 = load i64, ptr %v4, align 8
  %v6 = insertelement <2 x i64> %v3, i64 %v5, i32 1
  %v7 = call <2 x i64> @helper0(<2 x i64> %v6)
  %v8 = extractelement <2 x i64> %v7, i32 0
  %v9 = getelementptr i8, ptr %v0, i32 16
  store i64 %v8, ptr %v9, align 8
  %v10 = extractelement <2 x i64> %v7, i32 1
  %v11 = getelementptr i8, ptr %v0, i32 24
  store i64 %v10, ptr %v11, align 8
  ret void
}
