; RUN: llc -mtriple=armv8a-linux-gnueabihf -mattr=+neon -O2 < %s
;
; wrong-value in llc-22 -O2, still wrong in 22
; input: @f(0x0)
; the result (s0): expected 0x0, got 0x80000000

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv8a-unknown-linux-gnueabihf"

define float @f(float %v0) {
  %v1 = fcmp ugt float %v0, -0.0
  %v2 = select i1 %v1, float -0.0, float %v0
  ret float %v2
}
