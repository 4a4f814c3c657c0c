target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

@g0 = constant [32 x i8] c">\0EW\BB\98\BA\91gcK_\8A1\09X\F68\8B,(\99;a@h\AE\17\AD.\96\0EW", align 8
@g1 = global [32 x i8] zeroinitializer, align 8
@g2 = global [9 x i8] zeroinitializer, align 4

define float @helper0() noinline {
  %v0 = getelementptr i8, i8* bitcast ([32 x i8]* @g1 to i8*), i32 4
  %t1 = bitcast i8* %v0 to float*
  %v1 = load float, float* %t1, align 4
  ret float %v1
}

define i32 @f(i1 %v0, i32 %v1, i32 %v2, float %v3, float %v4, i32 %v5, double %v6, i32 %v7, double %v8, float %v9, float %v10, i1 signext %v11) {
b0:
  %v12 = fptoui float %v10 to i1
  %v13 = fcmp oge float %v10, 0.0
  %v14 = fcmp olt float %v10, 2.0
  %v15 = and i1 %v13, %v14
  %v16 = select i1 %v15, i1 %v12, i1 true
  %v17 = select i1 %v11, i1 false, i1 %v16
  %v18 = fcmp one float -0.0, %v9
  br i1 %v18, label %b2, label %b1
b1:
  %v19 = fptosi double %v8 to i32
  %v20 = fcmp oge double %v8, 0xC1E0000000000000
  %v21 = fcmp olt double %v8, 0x41E0000000000000
  %v22 = and i1 %v20, %v21
  %v23 = select i1 %v22, i32 %v19, i32 30
  %v24 = or i32 257, %v23
  %v25 = icmp eq i32 %v23, 2
  %v26 = select i1 %v25, i32 257, i32 %v24
  br label %b2
b2:
  %v27 = phi i32 [ 16, %b0 ], [ %v26, %b1 ]
  %v28 = fcmp une double %v6, 0xFFEFFFFFFFFFFFFF
  %v29 = icmp ne i32 %v1, 256
  %v30 = xor i1 %v29, true
  %v31 = or i1 %v28, %v30
  %v32 = xor i1 %v17, true
  %v33 = and i1 %v31, %v32
  %v34 = select i1 %v33, i1 %v18, i1 false
  br i1 %v34, label %b3, label %b4
b3:
  br label %b5
b4:
  %v35 = bitcast float %v4 to i32
  %v36 = call i32 @llvm.uadd.sat.i32(i32 -6, i32 %v35)
  %v37 = lshr exact i32 %v35, 0
  %v38 = call i32 @llvm.uadd.sat.i32(i32 -6, i32 %v37)
  %v39 = add i32 %v36, %v1
  %v40 = icmp eq i32 %v39, %v38
  %v41 = zext i1 %v40 to i32
  %v42 = xor i32 %v41, %v5
  %v43 = trunc i32 %v42 to i1
  br label %b5
b5:
  %v44 = phi i1 [ %v0, %b3 ], [ %v43, %b4 ]
  %v45 = select i1 %v11, i8* bitcast ([32 x i8]* @g0 to i8*), i8* bitcast ([32 x i8]* @g0 to i8*)
  %v46 = getelementptr inbounds i8, i8* %v45, i32 8
  %t1 = bitcast i8* %v46 to i32*
  %v47 = load i32, i32* %t1, align 8
  %v48 = shl i32 %v47, 0
  %v49 = ptrtoint i8* %v45 to i32
  %v50 = add i32 %v49, 4
  %v51 = inttoptr i32 %v50 to i8*
  %t2 = bitcast i8* %v51 to i32*
  %v52 = load i32, i32* %t2, align 4
  %v53 = shl i32 %v52, 31
  %v54 = or i32 %v48, %v53
  %t3 = bitcast i8* %v45 to i32*
  %v55 = load i32, i32* %t3, align 8
  %v56 = shl i32 %v55, 31
  %v57 = or i32 %v54, %v56
  %v58 = tail call float @helper0()
  %t4 = bitcast i8* bitcast ([9 x i8]* @g2 to i8*) to float*
  store float %v3, float* %t4, align 4
  %t5 = bitcast i8* getelementptr (i8, i8* bitcast ([9 x i8]* @g2 to i8*), i32 4) to i32*
  store i32 %v27, i32* %t5, align 4
  %t6 = bitcast i8* getelementptr (i8, i8* bitcast ([9 x i8]* @g2 to i8*), i32 8) to i1*
  store i1 %v44, i1* %t6, align 1
  %v59 = sub i32 %v2, %v5
  %v60 = add i32 %v59, %v7
  %v61 = xor i32 %v60, %v57
  %v62 = fcmp uno float %v58, %v58
  %v63 = select i1 %v62, float -77.0, float %v58
  %v64 = bitcast float %v63 to i32
  %v65 = add i32 %v61, %v64
  ret i32 %v65
}

declare i32 @llvm.uadd.sat.i32(i32, i32)
