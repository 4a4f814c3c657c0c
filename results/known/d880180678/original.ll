target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

@g0 = constant [32 x i8] c"\E4\C4\BB)\C3\AD\19\A1qA\C3\A9~\D3\EBo\17\F0w\A8\C9\11\F6\7F{\F7F\EC\FF\8A\FC\C3", align 8

define signext i13 @helper0(i8 %v0) optsize {
  %v1 = alloca [8 x i32], align 16
  %v2 = bitcast ptr %v1 to ptr
  call void @llvm.memset.p0.i32(ptr align 8 %v2, i8 %v0, i32 32, i1 false)
  %v3 = load <8 x i32>, ptr %v2, align 8
  %v4 = shufflevector <8 x i32> %v3, <8 x i32> %v3, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %v5 = shufflevector <8 x i32> %v3, <8 x i32> %v3, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %v6 = mul <4 x i32> %v4, %v5
  %v7 = shufflevector <4 x i32> %v5, <4 x i32> %v6, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  store <8 x i32> %v7, ptr %v2, align 8
  ret i13 -2056
}

define i4 @helper1(<16 x i2> %v0, i1 %v1, i8 signext %v2, i8 %v3, i8 %v4) noinline "frame-pointer"="all" {
  %v5 = alloca [1030 x i32], align 8
  %v6 = bitcast <16 x i2> %v0 to i32
  %v7 = trunc i32 %v6 to i8
  %v8 = call signext i13 @helper0(i8 %v7)
  %v9 = trunc i13 %v8 to i8
  %v10 = and i8 %v9, 7
  %v11 = getelementptr [4 x i8], ptr @g0, i8 %v10
  %v12 = load i32, ptr %v11, align 4
  call void @ext0(i32 %v12, i1 zeroext %v1)
  %v13 = trunc i13 %v8 to i8
  %v14 = xor i8 31, %v2
  %v15 = add i8 1, %v14
  %v16 = icmp ugt i8 %v14, %v15
  %v17 = zext i1 %v16 to i8
  %v18 = and i8 %v17, 7
  %v19 = shl i8 %v13, %v18
  %v20 = sub i8 %v19, %v4
  %v21 = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %v20, i8 %v3)
  %v22 = extractvalue { i8, i1 } %v21, 0
  %v23 = extractvalue { i8, i1 } %v21, 1
  %v24 = zext i1 %v23 to i8
  %v25 = sub i8 %v24, %v22
  %v26 = sub i8 %v25, %v24
  call void @llvm.memset.p0.i32(ptr align 8 %v5, i8 %v26, i32 32, i1 false)
  %v27 = call i4 @ext1(float 0.0, i64 2055, float 0.0, ptr %v5, i4 signext -5, i32 %v12, i1 %v23, double 0.0, i32 %v6, float -0.0, i32 1048575, i4 signext -8)
  ret i4 %v27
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
  %v70 = trunc i32 %v69 to i8
  %v71 = getelementptr i8, ptr %v0, i32 144
  %v72 = load i32, ptr %v71, align 8
  %v73 = trunc i32 %v72 to i8
  %v74 = getelementptr i8, ptr %v0, i32 152
  %v75 = load i32, ptr %v74, align 8
  %v76 = trunc i32 %v75 to i8
  %v77 = call i4 @helper1(<16 x i2> %v64, i1 %v67, i8 signext %v70, i8 %v73, i8 %v76)
  %v78 = zext i4 %v77 to i32
  %v79 = getelementptr i8, ptr %v0, i32 160
  store i32 %v78, ptr %v79, align 8
  ret void
}

declare void @ext0(i32, i1 zeroext)
declare i4 @ext1(float, i64, float, ptr, i4 signext, i32, i1, double, i32, float, i32, i4 signext)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare { i8, i1 } @llvm.usub.with.overflow.i8(i8, i8)
