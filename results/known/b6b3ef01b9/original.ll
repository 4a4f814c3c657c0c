target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

@g0 = global [30 x i8] zeroinitializer, align 8

define zeroext i1 @f(i27 zeroext %v0, i27 %v1, i2 signext %v2, i2 %v3, i2 %v4, double %v5, i8* %v6) {
b0:
  %v7 = xor i27 %v0, %v1
  %v8 = and i27 %v7, 120
  %v9 = xor i27 %v8, %v1
  %v10 = icmp ugt i2 %v3, %v2
  %v11 = zext i1 %v10 to i2
  %v12 = sub i2 %v11, %v4
  %v13 = icmp ult i2 %v11, %v4
  %v14 = sub i2 %v12, %v11
  %v15 = icmp ult i2 %v12, %v11
  %v16 = or i1 %v13, %v15
  %v17 = sub i27 %v0, 127
  %v18 = icmp ult i27 %v17, 0
  %v19 = select i1 %v18, i27 %v1, i27 %v17
  %v20 = fptosi double %v5 to i2
  %v21 = fcmp oge double %v5, -2.0
  %v22 = fcmp olt double %v5, 2.0
  %v23 = and i1 %v21, %v22
  %v24 = select i1 %v23, i2 %v20, i2 1
  %v25 = call { i2, i1 } @llvm.uadd.with.overflow.i2(i2 %v24, i2 %v12)
  %v26 = extractvalue { i2, i1 } %v25, 0
  %v27 = extractvalue { i2, i1 } %v25, 1
  br i1 %v27, label %b2, label %b1
b1:
  br label %b2
b2:
  %v28 = phi double [ %v5, %b0 ], [ 0x7FF13B4B6D371B23, %b1 ]
  %v29 = fptosi double %v5 to i13
  %v30 = fcmp oge double %v5, -4096.0
  %v31 = fcmp olt double %v5, 4096.0
  %v32 = and i1 %v30, %v31
  %v33 = select i1 %v32, i13 %v29, i13 550
  %v34 = or i13 %v33, 512
  %v35 = zext i13 %v34 to i27
  %v36 = fcmp uge double %v28, 0.0
  %v37 = uitofp i27 %v35 to double
  %v38 = fcmp ogt double %v37, %v28
  %v39 = or i1 %v36, %v38
  %v40 = uitofp i2 %v26 to double
  %v41 = call i13 @llvm.ctlz.i13(i13 %v33, i1 true)
  %v42 = icmp ne i13 %v33, 0
  %v43 = select i1 %v42, i13 %v41, i13 13
  %v44 = add i13 %v43, %v41
  %v45 = zext i13 %v44 to i27
  br i1 %v39, label %b4, label %b3
b3:
  %v46 = fcmp uno double %v40, %v40
  %v47 = select i1 %v46, double -77.0, double %v40
  %v48 = bitcast double %v47 to i64
  %v49 = trunc i64 %v48 to i1
  ret i1 %v49
b4:
  %v50 = phi double [ 0.0, %b2 ]
  %v51 = phi double [ %v40, %b2 ]
  %v52 = phi i27 [ %v45, %b2 ]
  %v53 = and i27 %v1, -551
  %v54 = icmp ne i27 %v53, 0
  %v55 = xor i1 %v54, true
  %v56 = add i27 %v35, -128
  %v57 = icmp ult i27 %v56, 116
  %v58 = and i1 %v55, %v57
  %v59 = sitofp i27 %v19 to double
  %v60 = fcmp ule double %v59, 0x4170000000000001
  %v61 = trunc i2 %v14 to i1
  %v62 = and i1 %v60, %v61
  %v63 = icmp ult i2 %v14, %v2
  %v64 = and i1 %v62, %v63
  %v65 = icmp sgt i2 1, %v14
  %v66 = or i1 %v64, %v65
  %v67 = icmp sle i27 %v56, 121
  %v68 = or i1 %v66, %v67
  %v69 = icmp eq i27 %v9, -1
  %v70 = add i27 %v56, 115
  %v71 = add i27 -1, %v70
  %v72 = add i27 %v71, 1
  %v73 = icmp ult i27 %v72, 2
  %v74 = or i1 %v69, %v73
  %v75 = or i1 %v68, %v74
  %v76 = select i1 %v75, i8* %v6, i8* %v6
  %t1 = bitcast i8* %v76 to double*
  %v77 = load double, double* %t1, align 8
  %v78 = fcmp oeq double %v77, %v40
  %t2 = bitcast i8* %v76 to double*
  store double %v40, double* %t2, align 8
  %t3 = bitcast i8* bitcast ([30 x i8]* @g0 to i8*) to i1*
  store i1 %v16, i1* %t3, align 1
  %t4 = bitcast i8* getelementptr (i8, i8* bitcast ([30 x i8]* @g0 to i8*), i32 8) to double*
  store double %v50, double* %t4, align 8
  %t5 = bitcast i8* getelementptr (i8, i8* bitcast ([30 x i8]* @g0 to i8*), i32 16) to double*
  store double %v51, double* %t5, align 8
  %t6 = bitcast i8* getelementptr (i8, i8* bitcast ([30 x i8]* @g0 to i8*), i32 24) to i27*
  store i27 %v52, i27* %t6, align 4
  %t7 = bitcast i8* getelementptr (i8, i8* bitcast ([30 x i8]* @g0 to i8*), i32 28) to i1*
  store i1 %v54, i1* %t7, align 1
  %t8 = bitcast i8* getelementptr (i8, i8* bitcast ([30 x i8]* @g0 to i8*), i32 29) to i1*
  store i1 %v58, i1* %t8, align 1
  ret i1 %v78
}

declare i13 @llvm.ctlz.i13(i13, i1)
declare { i2, i1 } @llvm.uadd.with.overflow.i2(i2, i2)
