; RUN: llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O3 < %s
;
; compiler-crash in llc-22 -O3, still wrong in 22
; the compiler: expected an object file, got ended with signal: 6 (SIGABRT)

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @f(ptr %v0, ptr %v1, i8 %v2) {
  %v3 = sext i8 %v2 to i32
  %v4 = load i16, ptr %v0, align 8
  %v5 = sext i16 %v4 to i32
  %v6 = load i16, ptr %v1, align 2
  %v7 = sext i16 %v6 to i32
  %v8 = mul i32 %v5, %v7
  %v9 = add i32 %v3, %v8
  %v10 = getelementptr i8, ptr %v0, i32 2
  %v11 = load i16, ptr %v10, align 2
  %v12 = sext i16 %v11 to i32
  %v13 = getelementptr { [2 x i8], i8 }, ptr %v1, i32 0, i32 1
  %v14 = load i16, ptr %v13, align 2
  %v15 = sext i16 %v14 to i32
  %v16 = mul i32 %v12, %v15
  %v17 = add i32 %v9, %v16
  %v18 = getelementptr i8, ptr %v0, i32 4
  %v19 = load i16, ptr %v18, align 4
  %v20 = sext i16 %v19 to i32
  %v21 = getelementptr { [4 x i8], i8 }, ptr %v1, i32 0, i32 1
  %v22 = load i16, ptr %v21, align 2
  %v23 = sext i16 %v22 to i32
  %v24 = mul i32 %v20, %v23
  %v25 = add i32 %v17, %v24
  ret i32 %v25
}
