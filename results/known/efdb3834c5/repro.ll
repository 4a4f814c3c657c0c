; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O3 < %s
;
; wrong-value in llc-19 -O3, still wrong in 22
; input: @f(<0x0, 0x1>)
; the result (d0): expected <0x0, 0x1>, got <0x0, 0x0>

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define <2 x float> @f(<2 x float> %v0) {
  %v1 = fadd <2 x float> %v0, zeroinitializer
  ret <2 x float> %v1
}
