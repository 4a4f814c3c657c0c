target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

@g0 = global [32 x i8] zeroinitializer, align 8

define <8 x i11> @helper0(i2 %v0, i32 %v1, ptr %v2, i32 %v3, i2 %v4, i2 %v5) noinline optsize {
b0:
  %v6 = alloca [8 x i32], align 16
  %v7 = xor i2 %v0, 0
  %v8 = xor i2 %v7, 1
  %v9 = icmp eq i32 %v1, -1
  %v10 = zext i1 %v9 to i32
  %v11 = xor i32 %v10, %v10
  %v12 = add i32 %v11, -1849123417
  %v13 = icmp eq i32 %v11, %v3
  %v14 = select i1 %v13, i32 -1849123417, i32 %v12
  %v15 = getelementptr i8, ptr @g0, i32 1
  store i32 %v14, ptr %v15, align 1
  %v16 = zext i2 %v8 to i32
  %v17 = insertelement <4 x i32> zeroinitializer, i32 %v16, i32 0
  %v18 = shufflevector <4 x i32> %v17, <4 x i32> zeroinitializer, <4 x i32> zeroinitializer
  %v19 = shl <4 x i32> %v18, <i32 14, i32 14, i32 14, i32 14>
  %v20 = lshr <4 x i32> %v18, <i32 18, i32 18, i32 18, i32 18>
  %v21 = or <4 x i32> %v19, %v20
  %v22 = getelementptr i8, ptr @g0, i32 16
  %v23 = load <8 x i11>, ptr %v22, align 8
  %v24 = zext i2 %v7 to i8
  %v25 = insertelement <11 x i8> zeroinitializer, i8 %v24, i32 0
  %v26 = shufflevector <11 x i8> %v25, <11 x i8> zeroinitializer, <11 x i32> zeroinitializer
  %v27 = bitcast <11 x i8> %v26 to <8 x i11>
  %v28 = shufflevector <8 x i11> %v27, <8 x i11> zeroinitializer, <8 x i32> zeroinitializer
  %v29 = shufflevector <4 x i32> %v21, <4 x i32> %v21, <8 x i32> <i32 2, i32 3, i32 0, i32 1, i32 2, i32 3, i32 0, i32 1>
  %v30 = trunc <8 x i32> %v29 to <8 x i11>
  %v31 = xor <8 x i11> %v28, %v30
  %v32 = shufflevector <8 x i11> %v31, <8 x i11> zeroinitializer, <8 x i32> zeroinitializer
  %v33 = shl <8 x i11> %v32, <i11 9, i11 9, i11 9, i11 9, i11 9, i11 9, i11 9, i11 9>
  %v34 = lshr <8 x i11> %v32, <i11 2, i11 2, i11 2, i11 2, i11 2, i11 2, i11 2, i11 2>
  %v35 = or <8 x i11> %v33, %v34
  %v36 = xor <8 x i11> %v35, %v23
  store <8 x i11> %v36, ptr %v22, align 8
  %v37 = extractelement <11 x i8> %v26, i32 0
  %v38 = sext i8 %v37 to i32
  %v39 = and i32 %v38, -134479873
  %v40 = icmp eq i32 %v39, 0
  %v41 = extractelement <8 x i11> %v35, i32 0
  %v42 = trunc i11 %v41 to i2
  %v43 = trunc i2 %v4 to i1
  %v44 = icmp ne i2 %v7, 1
  %v45 = select i1 %v43, i1 %v44, i1 false
  %v46 = xor i1 %v40, %v45
  %v47 = select i1 %v46, ptr @g0, ptr %v2
  %v48 = load <4 x i32>, ptr %v47, align 8
  %v49 = getelementptr { [8 x i8], i8 }, ptr %v47, i32 0, i32 1
  %v50 = load i16, ptr %v49, align 8
  %v51 = sext i16 %v50 to i32
  %v52 = load i16, ptr %v49, align 8
  %v53 = sext i16 %v52 to i32
  %v54 = mul i32 %v51, %v53
  %v55 = add i32 %v54, %v39
  %v56 = getelementptr { [2 x i8], i8 }, ptr %v49, i32 0, i32 1
  %v57 = load i16, ptr %v56, align 2
  %v58 = sext i16 %v57 to i32
  %v59 = getelementptr i8, ptr %v49, i32 2
  %v60 = load volatile i16, ptr %v59, align 2
  %v61 = sext i16 %v60 to i32
  %v62 = mul i32 %v58, %v61
  %v63 = add i32 %v55, %v62
  call void @llvm.lifetime.start.p0(ptr %v6)
  %v64 = or i32 %v63, -16
  %v65 = getelementptr i8, ptr @g0, i32 32
  %v66 = getelementptr [2 x i8], ptr %v65, i32 %v64
  %v67 = load i16, ptr %v66, align 2
  %v68 = trunc i16 %v67 to i8
  %v69 = xor i8 %v68, %v37
  %v70 = icmp eq i8 0, %v37
  %v71 = select i1 %v70, i8 %v68, i8 %v69
  call void @llvm.memset.p0.i32(ptr align 8 %v6, i8 %v71, i32 32, i1 false)
  %v72 = and <4 x i32> %v18, <i32 -1, i32 0, i32 0, i32 0>
  %v73 = and <4 x i32> %v72, <i32 1, i32 1, i32 1, i32 1>
  %v74 = extractelement <4 x i32> %v73, i32 0
  %v75 = and i32 %v74, 1
  %v76 = getelementptr [16 x i8], ptr %v6, i32 %v75
  %v77 = trunc <4 x i32> %v48 to <4 x i11>
  %v78 = shufflevector <4 x i11> %v77, <4 x i11> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 5, i32 6, i32 3>
  %v79 = shufflevector <8 x i11> %v78, <8 x i11> %v78, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %v80 = sext <4 x i11> %v79 to <4 x i32>
  store <4 x i32> %v80, ptr %v76, align 8
  %v81 = getelementptr i8, ptr %v49, i32 4
  %v82 = load i16, ptr %v81, align 4
  %v83 = sext i16 %v82 to i32
  %v84 = ptrtoint ptr %v49 to i32
  %v85 = add i32 %v84, 4
  %v86 = inttoptr i32 %v85 to ptr
  %v87 = load i16, ptr %v86, align 4
  %v88 = sext i16 %v87 to i32
  %v89 = mul i32 %v83, %v88
  %v90 = add i32 %v63, %v89
  %v91 = mul i32 %v90, -675792534
  %v92 = mul i32 %v91, %v91
  %v93 = add i2 %v42, -2
  %v94 = and i32 %v92, 15
  %v95 = getelementptr [1 x i8], ptr %v47, i32 %v94
  %v96 = getelementptr i8, ptr %v47, i32 13
  %v97 = icmp ne ptr %v95, %v96
  %v98 = icmp ugt i2 %v93, %v5
  %v99 = select i1 %v98, i1 %v97, i1 true
  br i1 %v99, label %b1, label %b2
b1:
  %v100 = phi <8 x i11> [ <i11 -7, i11 -7, i11 -7, i11 -7, i11 -7, i11 -7, i11 -7, i11 -7>, %b0 ]
  ret <8 x i11> %v100
b2:
  %v101 = getelementptr i8, ptr %v49, i32 4
  %v102 = load i8, ptr %v101, align 4
  %v103 = zext i8 %v102 to i11
  %v104 = insertelement <8 x i11> zeroinitializer, i11 %v103, i32 0
  %v105 = shufflevector <8 x i11> %v104, <8 x i11> zeroinitializer, <8 x i32> zeroinitializer
  %v106 = and <8 x i11> %v105, <i11 1023, i11 1023, i11 1023, i11 1023, i11 1023, i11 1023, i11 1023, i11 1023>
  %v107 = and <8 x i11> %v78, <i11 -1024, i11 -1024, i11 -1024, i11 -1024, i11 -1024, i11 -1024, i11 -1024, i11 -1024>
  %v108 = or <8 x i11> %v107, %v106
  %v109 = or <8 x i11> %v108, <i11 622, i11 -1024, i11 -1024, i11 -1024, i11 0, i11 14, i11 -1024, i11 2>
  %v110 = icmp eq <8 x i11> %v109, <i11 -1, i11 -1, i11 -1, i11 -1, i11 -1, i11 -1, i11 -1, i11 -1>
  %v111 = bitcast <8 x i1> %v110 to i8
  %v112 = and i8 %v102, %v111
  store i8 %v112, ptr %v101, align 4
  ret <8 x i11> %v107
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load i32, ptr %v1, align 8
  %v3 = trunc i32 %v2 to i2
  %v4 = getelementptr i8, ptr %v0, i32 8
  %v5 = load i32, ptr %v4, align 8
  %v6 = getelementptr i8, ptr %v0, i32 16
  %v7 = load ptr, ptr %v6, align 8
  %v8 = getelementptr i8, ptr %v0, i32 24
  %v9 = load i32, ptr %v8, align 8
  %v10 = getelementptr i8, ptr %v0, i32 32
  %v11 = load i32, ptr %v10, align 8
  %v12 = trunc i32 %v11 to i2
  %v13 = getelementptr i8, ptr %v0, i32 40
  %v14 = load i32, ptr %v13, align 8
  %v15 = trunc i32 %v14 to i2
  %v16 = call <8 x i11> @helper0(i2 %v3, i32 %v5, ptr %v7, i32 %v9, i2 %v12, i2 %v15)
  %v17 = extractelement <8 x i11> %v16, i32 0
  %v18 = zext i11 %v17 to i32
  %v19 = getelementptr i8, ptr %v0, i32 48
  store i32 %v18, ptr %v19, align 8
  %v20 = extractelement <8 x i11> %v16, i32 1
  %v21 = zext i11 %v20 to i32
  %v22 = getelementptr i8, ptr %v0, i32 56
  store i32 %v21, ptr %v22, align 8
  %v23 = extractelement <8 x i11> %v16, i32 2
  %v24 = zext i11 %v23 to i32
  %v25 = getelementptr i8, ptr %v0, i32 64
  store i32 %v24, ptr %v25, align 8
  %v26 = extractelement <8 x i11> %v16, i32 3
  %v27 = zext i11 %v26 to i32
  %v28 = getelementptr i8, ptr %v0, i32 72
  store i32 %v27, ptr %v28, align 8
  %v29 = extractelement <8 x i11> %v16, i32 4
  %v30 = zext i11 %v29 to i32
  %v31 = getelementptr i8, ptr %v0, i32 80
  store i32 %v30, ptr %v31, align 8
  %v32 = extractelement <8 x i11> %v16, i32 5
  %v33 = zext i11 %v32 to i32
  %v34 = getelementptr i8, ptr %v0, i32 88
  store i32 %v33, ptr %v34, align 8
  %v35 = extractelement <8 x i11> %v16, i32 6
  %v36 = zext i11 %v35 to i32
  %v37 = getelementptr i8, ptr %v0, i32 96
  store i32 %v36, ptr %v37, align 8
  %v38 = extractelement <8 x i11> %v16, i32 7
  %v39 = zext i11 %v38 to i32
  %v40 = getelementptr i8, ptr %v0, i32 104
  store i32 %v39, ptr %v40, align 8
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
