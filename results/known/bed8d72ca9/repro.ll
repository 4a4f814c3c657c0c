; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon '-passes=instcombine<no-verify-fixpoint>' -S < %s | llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O0
;
; wrong-value in opt-22 -passes=instcombine | llc-22 -O0, still wrong in 22
; input: @f()
; the result: expected <0x101, 0x20, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0>, got <0x1, 0x1, 0x1, 0x0, 0x0, 0x0, 0x0, 0x0>

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define <8 x i11> @helper0() noinline {
  %v0 = bitcast <11 x i8> <i8 1, i8 1, i8 1, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0> to <8 x i11>
  ret <8 x i11> %v0
}

define void @f(ptr %v0) {
  %v1 = call <8 x i11> @helper0()
  %v2 = extractelement <8 x i11> %v1, i32 0
  %v3 = zext i11 %v2 to i32
  %v4 = getelementptr i8, ptr %v0, i32 0
  store i32 %v3, ptr %v4, align 8
  %v5 = extractelement <8 x i11> %v1, i32 1
  %v6 = zext i11 %v5 to i32
  %v7 = getelementptr i8, ptr %v0, i32 8
  store i32 %v6, ptr %v7, align 8
  %v8 = extractelement <8 x i11> %v1, i32 2
  %v9 = zext i11 %v8 to i32
  %v10 = getelementptr i8, ptr %v0, i32 16
  store i32 %v9, ptr %v10, align 8
  %v11 = extractelement <8 x i11> %v1, i32 3
  %v12 = zext i11 %v11 to i32
  %v13 = getelementptr i8, ptr %v0, i32 24
  store i32 %v12, ptr %v13, align 8
  %v14 = extractelement <8 x i11> %v1, i32 4
  %v15 = zext i11 %v14 to i32
  %v16 = getelementptr i8, ptr %v0, i32 32
  store i32 %v15, ptr %v16, align 8
  %v17 = extractelement <8 x i11> %v1, i32 5
  %v18 = zext i11 %v17 to i32
  %v19 = getelementptr i8, ptr %v0, i32 40
  store i32 %v18, ptr %v19, align 8
  %v20 = extractelement <8 x i11> %v1, i32 6
  %v21 = zext i11 %v20 to i32
  %v22 = getelementptr i8, ptr %v0, i32 48
  store i32 %v21, ptr %v22, align 8
  %v23 = extractelement <8 x i11> %v1, i32 7
  %v24 = zext i11 %v23 to i32
  %v25 = getelementptr i8, ptr %v0, i32 56
  store i32 %v24, ptr %v25, align 8
  ret void
}
