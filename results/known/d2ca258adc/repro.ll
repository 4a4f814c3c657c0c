; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O0 < %s
;
; compiler-crash in llc-22 -O0, still wrong in 22
; the compiler: expected an object file, got ended with signal: 6 (SIGABRT)

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define <4 x i16> @f(<4 x i16> %v0) {
  %v1 = shl <4 x i16> %v0, <i16 1, i16 1, i16 1, i16 1>
  %v2 = add <4 x i16> %v1, %v0
  %v3 = and <4 x i16> %v0, <i16 -2, i16 -2, i16 -2, i16 -2>
  %v4 = and <4 x i16> %v2, <i16 1, i16 1, i16 1, i16 1>
  %v5 = or <4 x i16> %v4, %v3
  ret <4 x i16> %v5
}
