target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

@g0 = global [1 x i8] zeroinitializer, align 1

define <16 x i1> @helper0(<4 x i32> %v0, i7 signext %v1, double %v2, i7 %v3) noinline {
b0:
  %v4 = alloca [10 x i32], align 32
  call void @llvm.lifetime.start.p0(ptr %v4)
  %v5 = ptrtoint ptr %v4 to i32
  %v6 = add i32 %v5, 8
  %v7 = inttoptr i32 %v6 to ptr
  call void @llvm.memset.p0.i32(ptr align 8 %v7, i8 126, i32 32, i1 false)
  store <4 x i32> %v0, ptr %v7, align 8
  %v8 = and i7 %v1, 1
  %v9 = icmp ne i7 %v8, 0
  %v10 = icmp eq i7 %v8, 0
  %v11 = select i1 %v10, i7 0, i7 -2
  %v12 = fdiv nnan double 0x733D80A0B43F00EA, %v2
  %v13 = fdiv double 1.0, %v12
  %v14 = uitofp i7 %v11 to double
  %v15 = fmul double %v13, %v14
  %v16 = fmul double %v13, %v15
  br i1 %v9, label %b1, label %b2
b1:
  %v17 = select i1 %v10, i7 0, i7 -2
  %v18 = icmp slt i7 %v3, %v17
  %v19 = select i1 %v18, double %v16, double 0xFFF8000000000000
  %v20 = fptosi double %v19 to i1
  %v21 = and i1 false, false
  %v22 = select i1 %v21, i1 %v20, i1 false
  br label %b3
b2:
  %v23 = select i1 false, i1 %v10, i1 %v10
  %v24 = insertelement <16 x i1> zeroinitializer, i1 %v23, i32 0
  %v25 = shufflevector <16 x i1> %v24, <16 x i1> zeroinitializer, <16 x i32> zeroinitializer
  ret <16 x i1> %v25
b3:
  %v26 = phi i1 [ %v22, %b1 ]
  %v27 = bitcast ptr %v7 to ptr
  %v28 = lshr i32 7, 0
  store i32 %v28, ptr %v27, align 8
  %v29 = getelementptr inbounds i8, ptr %v7, i32 4
  %v30 = lshr i32 7, 31
  store i32 %v30, ptr %v29, align 4
  %v31 = getelementptr inbounds i8, ptr %v7, i32 8
  %v32 = lshr i32 7, 31
  store i32 %v32, ptr %v31, align 8
  %v33 = fptosi double %v15 to i1
  %v34 = and i1 true, true
  %v35 = select i1 %v34, i1 %v33, i1 false
  %v36 = insertelement <16 x i1> zeroinitializer, i1 %v35, i32 0
  %v37 = shufflevector <16 x i1> %v36, <16 x i1> zeroinitializer, <16 x i32> zeroinitializer
  %v38 = shufflevector <16 x i1> %v37, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 false, i1 true, i1 true, i1 false, i1 true, i1 false, i1 true, i1 true, i1 true>, <16 x i32> <i32 8, i32 24, i32 9, i32 25, i32 10, i32 26, i32 11, i32 27, i32 12, i32 28, i32 13, i32 29, i32 14, i32 30, i32 15, i32 31>
  store i1 %v26, ptr @g0, align 1
  ret <16 x i1> %v38
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load i32, ptr %v1, align 8
  %v3 = insertelement <4 x i32> zeroinitializer, i32 %v2, i32 0
  %v4 = getelementptr i8, ptr %v0, i32 8
  %v5 = load i32, ptr %v4, align 8
  %v6 = insertelement <4 x i32> %v3, i32 %v5, i32 1
  %v7 = getelementptr i8, ptr %v0, i32 16
  %v8 = load i32, ptr %v7, align 8
  %v9 = insertelement <4 x i32> %v6, i32 %v8, i32 2
  %v10 = getelementptr i8, ptr %v0, i32 24
  %v11 = load i32, ptr %v10, align 8
  %v12 = insertelement <4 x i32> %v9, i32 %v11, i32 3
  %v13 = getelementptr i8, ptr %v0, i32 32
  %v14 = load i32, ptr %v13, align 8
  %v15 = trunc i32 %v14 to i7
  %v16 = getelementptr i8, ptr %v0, i32 40
  %v17 = load double, ptr %v16, align 8
  %v18 = getelementptr i8, ptr %v0, i32 48
  %v19 = load i32, ptr %v18, align 8
  %v20 = trunc i32 %v19 to i7
  %v21 = call <16 x i1> @helper0(<4 x i32> %v12, i7 signext %v15, double %v17, i7 %v20)
  %v22 = extractelement <16 x i1> %v21, i32 0
  %v23 = zext i1 %v22 to i32
  %v24 = getelementptr i8, ptr %v0, i32 56
  store i32 %v23, ptr %v24, align 8
  %v25 = extractelement <16 x i1> %v21, i32 1
  %v26 = zext i1 %v25 to i32
  %v27 = getelementptr i8, ptr %v0, i32 64
  store i32 %v26, ptr %v27, align 8
  %v28 = extractelement <16 x i1> %v21, i32 2
  %v29 = zext i1 %v28 to i32
  %v30 = getelementptr i8, ptr %v0, i32 72
  store i32 %v29, ptr %v30, align 8
  %v31 = extractelement <16 x i1> %v21, i32 3
  %v32 = zext i1 %v31 to i32
  %v33 = getelementptr i8, ptr %v0, i32 80
  store i32 %v32, ptr %v33, align 8
  %v34 = extractelement <16 x i1> %v21, i32 4
  %v35 = zext i1 %v34 to i32
  %v36 = getelementptr i8, ptr %v0, i32 88
  store i32 %v35, ptr %v36, align 8
  %v37 = extractelement <16 x i1> %v21, i32 5
  %v38 = zext i1 %v37 to i32
  %v39 = getelementptr i8, ptr %v0, i32 96
  store i32 %v38, ptr %v39, align 8
  %v40 = extractelement <16 x i1> %v21, i32 6
  %v41 = zext i1 %v40 to i32
  %v42 = getelementptr i8, ptr %v0, i32 104
  store i32 %v41, ptr %v42, align 8
  %v43 = extractelement <16 x i1> %v21, i32 7
  %v44 = zext i1 %v43 to i32
  %v45 = getelementptr i8, ptr %v0, i32 112
  store i32 %v44, ptr %v45, align 8
  %v46 = extractelement <16 x i1> %v21, i32 8
  %v47 = zext i1 %v46 to i32
  %v48 = getelementptr i8, ptr %v0, i32 120
  store i32 %v47, ptr %v48, align 8
  %v49 = extractelement <16 x i1> %v21, i32 9
  %v50 = zext i1 %v49 to i32
  %v51 = getelementptr i8, ptr %v0, i32 128
  store i32 %v50, ptr %v51, align 8
  %v52 = extractelement <16 x i1> %v21, i32 10
  %v53 = zext i1 %v52 to i32
  %v54 = getelementptr i8, ptr %v0, i32 136
  store i32 %v53, ptr %v54, align 8
  %v55 = extractelement <16 x i1> %v21, i32 11
  %v56 = zext i1 %v55 to i32
  %v57 = getelementptr i8, ptr %v0, i32 144
  store i32 %v56, ptr %v57, align 8
  %v58 = extractelement <16 x i1> %v21, i32 12
  %v59 = zext i1 %v58 to i32
  %v60 = getelementptr i8, ptr %v0, i32 152
  store i32 %v59, ptr %v60, align 8
  %v61 = extractelement <16 x i1> %v21, i32 13
  %v62 = zext i1 %v61 to i32
  %v63 = getelementptr i8, ptr %v0, i32 160
  store i32 %v62, ptr %v63, align 8
  %v64 = extractelement <16 x i1> %v21, i32 14
  %v65 = zext i1 %v64 to i32
  %v66 = getelementptr i8, ptr %v0, i32 168
  store i32 %v65, ptr %v66, align 8
  %v67 = extractelement <16 x i1> %v21, i32 15
  %v68 = zext i1 %v67 to i32
  %v69 = getelementptr i8, ptr %v0, i32 176
  store i32 %v68, ptr %v69, align 8
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
