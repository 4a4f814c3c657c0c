; RUN: llc -mtriple=thumbv6m-none-eabi -mattr=+strict-align -O2 < %s
;
; wrong-calls in llc-22 -O2, still wrong in 22
; input: @f(<0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x1, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0>, 0x0, 0x0)
; argument 5 of call 1, to @ext0: expected 0x1000, got 0x0

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

define void @helper0(<16 x i2> %v0, i1 %v1, i32 %v2) noinline {
  %v3 = bitcast <16 x i2> %v0 to i32
  call void @ext0(float 0.0, float 0.0, i32 %v2, i1 %v1, i32 %v3)
  ret void
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load i32, ptr %v1, align 8
  %v3 = trunc i32 %v2 to i2
  %v4 = insertelement <16 x i2> zeroinitializer, i2 %v3, i32 0
  %v5 = getelementptr i8, ptr %v0, i32 8
  %v6 = load i32, ptr %v5, align 8
  %v7 = trunc i32 %v6 to i2
  %v8 = insertelement <16 x i2> %v4, i2 %v7, i32 1
  %v9 = getelementptr i8, ptr %v0, i32 16
  %v10 = load i32, ptr %v9, align 8
  %v11 = trunc i32 %v10 to i2
  %v12 = insertelement <16 x i2> %v8, i2 %v11, i32 2
  %v13 = getelementptr i8, ptr %v0, i32 24
  %v14 = load i32, ptr %v13, align 8
  %v15 = trunc i32 %v14 to i2
  %v16 = insertelement <16 x i2> %v12, i2 %v15, i32 3
  %v17 = getelementptr i8, ptr %v0, i32 32
  %v18 = load i32, ptr %v17, align 8
  %v19 = trunc i32 %v18 to i2
  %v20 = insertelement <16 x i2> %v16, i2 %v19, i32 4
  %v21 = getelementptr i8, ptr %v0, i32 40
  %v22 = load i32, ptr %v21, align 8
  %v23 = trunc i32 %v22 to i2
  %v24 = insertelement <16 x i2> %v20, i2 %v23, i32 5
  %v25 = getelementptr i8, ptr %v0, i32 48
  %v26 = load i32, ptr %v25, align 8
  %v27 = trunc i32 %v26 to i2
  %v28 = insertelement <16 x i2> %v24, i2 %v27, i32 6
  %v29 = getelementptr i8, ptr %v0, i32 56
  %v30 = load i32, ptr %v29, align 8
  %v31 = trunc i32 %v30 to i2
  %v32 = insertelement <16 x i2> %v28, i2 %v31, i32 7
  %v33 = getelementptr i8, ptr %v0, i32 64
  %v34 = load i32, ptr %v33, align 8
  %v35 = trunc i32 %v34 to i2
  %v36 = insertelement <16 x i2> %v32, i2 %v35, i32 8
  %v37 = getelementptr i8, ptr %v0, i32 72
  %v38 = load i32, ptr %v37, align 8
  %v39 = trunc i32 %v38 to i2
  %v40 = insertelement <16 x i2> %v36, i2 %v39, i32 9
  %v41 = getelementptr i8, ptr %v0, i32 80
  %v42 = load i32, ptr %v41, align 8
  %v43 = trunc i32 %v42 to i2
  %v44 = insertelement <16 x i2> %v40, i2 %v43, i32 10
  %v45 = getelementptr i8, ptr %v0, i32 88
  %v46 = load i32, ptr %v45, align 8
  %v47 = trunc i32 %v46 to i2
  %v48 = insertelement <16 x i2> %v44, i2 %v47, i32 11
  %v49 = getelementptr i8, ptr %v0, i32 96
  %v50 = load i32, ptr %v49, align 8
  %v51 = trunc i32 %v50 to i2
  %v52 = insertelement <16 x i2> %v48, i2 %v51, i32 12
  %v53 = getelementptr i8, ptr %v0, i32 104
  %v54 = load i32, ptr %v53, align 8
  %v55 = trunc i32 %v54 to i2
  %v56 = insertelement <16 x i2> %v52, i2 %v55, i32 13
  %v57 = getelementptr i8, ptr %v0, i32 112
  %v58 = load i32, ptr %v57, align 8
  %v59 = trunc i32 %v58 to i2
  %v60 = insertelement <16 x i2> %v56, i2 %v59, i32 14
  %v61 = getelementptr i8, ptr %v0, i32 120
  %v62 = load i32, ptr %v61, align 8
  %v63 = trunc i32 %v62 to i2
  %v64 = insertelement <16 x i2> %v60, i2 %v63, i32 15
  %v65 = getelementptr i8, ptr %v0, i32 128
  %v66 = load i32, ptr %v65, align 8
  %v67 = trunc i32 %v66 to i1
  %v68 = getelementptr i8, ptr %v0, i32 136
  %v69 = load i32, ptr %v68, align 8
  call void @helper0(<16 x i2> %v64, i1 %v67, i32 %v69)
  ret void
}

declare void @ext0(float, float, i32, i1, i32)
