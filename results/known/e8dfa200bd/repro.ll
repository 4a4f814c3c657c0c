; RUN: llc -mtriple=thumbv7m-none-eabi -O2 < %s | FileCheck %s
;
; wrong-memory in llc-14 -O2, fixed in 16
; input: @f(0x1, 0x20000000)
; input: buffer 0 at 0x20000000: 00 00 00 00 00 00 00 00
; bytes 0 to 7 of buffer 0: expected 00 00 00 00 00 00 00 00, got 00 00 00 00 00 00 01 00
; The checks are the output of llc-16 -O2, which is right.
;
; CHECK-LABEL: f:
; CHECK: movs r2, #0
; CHECK: lsrs r0, r0, #16
; CHECK: strh r2, [r1, #6]
; CHECK: strh r2, [r1]
; CHECK: strh r0, [r1, #4]
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

define void @f(i32 %v0, i8* %v1) {
  %v2 = getelementptr i8, i8* %v1, i32 6
  %v3 = trunc i32 %v0 to i16
  %t1 = bitcast i8* %v2 to i16*
  store i16 %v3, i16* %t1, align 2
  %v4 = getelementptr i8, i8* %v1, i32 4
  %v5 = lshr i32 %v0, 16
  %v6 = trunc i32 %v5 to i16
  %t2 = bitcast i8* %v4 to i16*
  store i16 %v6, i16* %t2, align 4
  %t3 = bitcast i8* %v1 to i16*
  store i16 0, i16* %t3, align 8
  %v7 = getelementptr i8, i8* %v1, i32 6
  %t4 = bitcast i8* %v7 to i16*
  store i16 0, i16* %t4, align 2
  ret void
}
