; RUN: llc -mtriple=thumbv7em-none-eabihf -mcpu=cortex-m4 -O3 < %s | FileCheck %s
;
; wrong-memory in llc-19 -O3, fixed in 22
; input: @f()
; input: buffer 0 at 0x20000000: 00 00 00 00 00 00 00 00
; the run: expected no store outside its own memory, got stray store to offset 518 of buffer 0 (0x20000206)
; The checks are the output of llc-22 -O3, which is right.
;
; CHECK-LABEL: f:
; CHECK: movs r1, #6
; CHECK: movt r1, #8192
; CHECK: movs r2, #255
; CHECK: movs r0, #1
; CHECK: strb r2, [r1]
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7em-unknown-none-eabihf"

define i1 @f() {
  %v0 = or i8 0, -1
  %v1 = getelementptr [2 x i8], ptr inttoptr (i32 536870920 to ptr), i8 %v0
  store i8 %v0, ptr %v1, align 2
  %v2 = icmp ugt i8 %v0, 0
  ret i1 %v2
}
