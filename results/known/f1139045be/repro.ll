; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon '-passes=default<O2>' -S < %s | llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O2 | FileCheck %s
;
; wrong-value in opt-22 -passes='default<O2>' | llc-22 -O2, still wrong in 22
; input: @f(0x80000000)
; the result (d0): expected 0x8000000000000000, got 0x0
; The checks are the output of llc-22 -O0, which is right.
;
; CHECK-LABEL: f:
; CHECK: vmov.f32 s2, s0
; CHECK: vcvt.f64.f32 d0, s2
; CHECK: vcmp.f32 s2, #0
; CHECK: vmrs APSR_nzcv, fpscr
; CHECK: vmov.i32 d16, #0x0
; CHECK: vmovgt.f64 d0, d16
; CHECK: bx lr

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define double @f(float %v0) {
  %v1 = fpext float %v0 to double
  %v2 = fcmp ogt float %v0, 0.0
  %v3 = select i1 %v2, double 0.0, double %v1
  ret double %v3
}
