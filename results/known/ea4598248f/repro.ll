; RUN: llc -mtriple=thumbv7a-linux-gnueabihf -mattr=+neon -O2 < %s
;
; wrong-value in llc-22 -O2, still wrong in 22
; input: @f(0x80000000)
; the result (r0): expected 0xffff8000, got 0x80008000

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7a-unknown-linux-gnueabihf"

define i32 @f(i32 %v0) {
  %v1 = ashr i32 %v0, 16
  %v2 = shl i32 %v1, 16
  %v3 = or i32 %v1, %v2
  ret i32 %v3
}
