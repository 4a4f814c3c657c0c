; RUN: llc -mtriple=thumbv7m-none-eabi -O0 < %s
;
; wrong-value in llc-22 -O0, still wrong in 22
; input: @f(0x3f800000)
; the result: expected <poison, 0x0, poison, 0x0, poison, 0x0, poison, 0x0>, got <0x1, 0x1, 0x0, 0x0, 0x1, 0x0, 0x1, 0x0>

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

define <8 x i1> @helper0(float %v0) noinline {
  %v1 = fptosi float %v0 to i1
  %v2 = insertelement <8 x i1> zeroinitializer, i1 %v1, i32 0
  %v3 = shufflevector <8 x i1> %v2, <8 x i1> zeroinitializer, <8 x i32> zeroinitializer
  %v4 = shufflevector <8 x i1> %v3, <8 x i1> zeroinitializer, <8 x i32> <i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  ret <8 x i1> %v4
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load float, ptr %v1, align 8
  %v3 = call <8 x i1> @helper0(float %v2)
  %v4 = extractelement <8 x i1> %v3, i32 0
  %v5 = zext i1 %v4 to i32
  %v6 = getelementptr i8, ptr %v0, i32 8
  store i32 %v5, ptr %v6, align 8
  %v7 = extractelement <8 x i1> %v3, i32 1
  %v8 = zext i1 %v7 to i32
  %v9 = getelementptr i8, ptr %v0, i32 16
  store i32 %v8, ptr %v9, align 8
  %v10 = extractelement <8 x i1> %v3, i32 2
  %v11 = zext i1 %v10 to i32
  %v12 = getelementptr i8, ptr %v0, i32 24
  store i32 %v11, ptr %v12, align 8
  %v13 = extractelement <8 x i1> %v3, i32 3
  %v14 = zext i1 %v13 to i32
  %v15 = getelementptr i8, ptr %v0, i32 32
  store i32 %v14, ptr %v15, align 8
  %v16 = extractelement <8 x i1> %v3, i32 4
  %v17 = zext i1 %v16 to i32
  %v18 = getelementptr i8, ptr %v0, i32 40
  store i32 %v17, ptr %v18, align 8
  %v19 = extractelement <8 x i1> %v3, i32 5
  %v20 = zext i1 %v19 to i32
  %v21 = getelementptr i8, ptr %v0, i32 48
  store i32 %v20, ptr %v21, align 8
  %v22 = extractelement <8 x i1> %v3, i32 6
  %v23 = zext i1 %v22 to i32
  %v24 = getelementptr i8, ptr %v0, i32 56
  store i32 %v23, ptr %v24, align 8
  %v25 = extractelement <8 x i1> %v3, i32 7
  %v26 = zext i1 %v25 to i32
  %v27 = getelementptr i8, ptr %v0, i32 64
  store i32 %v26, ptr %v27, align 8
  ret void
}
