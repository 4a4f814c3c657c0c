target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

@g0 = global [12 x i8] zeroinitializer, align 8

define i64 @f(double %v0, i32 %v1, i32 %v2, float %v3, float %v4, i32 %v5, i32 %v6, double %v7, i32 %v8, i8* %v9, i6 %v10) {
b0:
  %v11 = fptosi float %v3 to i28
  %v12 = fcmp oge float %v3, -134217728.0
  %v13 = fcmp olt float %v3, 134217728.0
  %v14 = and i1 %v12, %v13
  %v15 = select i1 %v14, i28 %v11, i28 -102412864
  %v16 = insertelement <4 x i28> zeroinitializer, i28 %v15, i32 0
  %v17 = shufflevector <4 x i28> %v16, <4 x i28> zeroinitializer, <4 x i32> zeroinitializer
  %v18 = and <4 x i28> %v17, <i28 31, i28 31, i28 31, i28 31>
  %v19 = and <4 x i28> <i28 65536, i28 65536, i28 65536, i28 65536>, <i28 -32, i28 -32, i28 -32, i28 -32>
  %v20 = shl <4 x i28> %v19, zeroinitializer
  %v21 = or <4 x i28> %v20, %v18
  %v22 = and i32 %v1, 3
  %v23 = extractelement <4 x i28> %v21, i32 %v22
  %v24 = trunc i28 %v23 to i6
  %v25 = shl i6 %v24, 2
  %v26 = and i6 %v25, 0
  %v27 = icmp ne i6 %v26, %v10
  %v28 = uitofp i32 %v8 to double
  %v29 = ptrtoint i8* %v9 to i32
  br i1 %v27, label %b2, label %b1
b1:
  %v30 = zext i6 %v25 to i32
  %v31 = insertelement <8 x i32> zeroinitializer, i32 %v30, i32 0
  %v32 = shufflevector <8 x i32> %v31, <8 x i32> zeroinitializer, <8 x i32> zeroinitializer
  %v33 = icmp slt <8 x i32> %v32, <i32 4, i32 4, i32 4, i32 4, i32 4, i32 4, i32 4, i32 4>
  %v34 = icmp ule <8 x i32> %v32, zeroinitializer
  %v35 = or <8 x i1> %v33, %v34
  %v36 = fptoui double %v7 to i32
  %v37 = fcmp oge double %v7, 0.0
  %v38 = fcmp olt double %v7, 0x41F0000000000000
  %v39 = and i1 %v37, %v38
  %v40 = select i1 %v39, i32 %v36, i32 -6
  %v41 = insertelement <8 x i32> zeroinitializer, i32 %v40, i32 0
  %v42 = shufflevector <8 x i32> %v41, <8 x i32> zeroinitializer, <8 x i32> zeroinitializer
  %v43 = icmp eq <8 x i32> %v42, <i32 -6, i32 -204825728, i32 1073741824, i32 -204825728, i32 -204825728, i32 -204825728, i32 -204825728, i32 -33686019>
  %v44 = insertelement <8 x i32> zeroinitializer, i32 %v6, i32 0
  %v45 = shufflevector <8 x i32> %v44, <8 x i32> zeroinitializer, <8 x i32> zeroinitializer
  %v46 = icmp ule <8 x i32> %v45, %v42
  %v47 = or <8 x i1> %v43, %v46
  %v48 = and <8 x i1> %v35, %v47
  %v49 = and i32 %v5, 7
  %v50 = extractelement <8 x i1> %v48, i32 %v49
  %v51 = sitofp i1 %v50 to double
  %v52 = ptrtoint i8* %v9 to i32
  br label %b2
b2:
  %v53 = phi double [ %v28, %b0 ], [ %v51, %b1 ]
  %v54 = phi i32 [ %v29, %b0 ], [ %v52, %b1 ]
  %v55 = inttoptr i32 %v54 to i8*
  %t1 = bitcast i8* %v55 to i32*
  %v56 = load i32, i32* %t1, align 4
  %v57 = add i32 %v56, 257
  %t2 = bitcast i8* %v55 to i32*
  store i32 %v57, i32* %t2, align 4
  %t3 = bitcast i8* bitcast ([12 x i8]* @g0 to i8*) to double*
  store double %v0, double* %t3, align 8
  %t4 = bitcast i8* getelementptr (i8, i8* bitcast ([12 x i8]* @g0 to i8*), i32 8) to float*
  store float %v4, float* %t4, align 4
  %v58 = zext i32 %v2 to i64
  %v59 = select i1 false, double -77.0, double %v53
  %v60 = bitcast double %v59 to i64
  %v61 = sub i64 %v58, %v60
  ret i64 %v61
}
