; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O3 -S < %s | llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O0
;
; compiler-crash in opt-22 -O3 | llc-22 -O0, still wrong in 22
; the compiler: expected an object file, got ended with signal: 6 (SIGABRT)

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i25 @f(ptr %v0) {
  %v1 = load i16, ptr %v0, align 8
  %v2 = zext i16 %v1 to i64
  %v3 = getelementptr i8, ptr %v0, i32 2
  %v4 = load i16, ptr %v3, align 2
  %v5 = zext i16 %v4 to i64
  %v6 = shl i64 %v5, 16
  %v7 = or i64 %v6, %v2
  %v8 = trunc i64 %v7 to i25
  ret i25 %v8
}
