target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

@g0 = global [24 x i8] zeroinitializer, align 8

define i32 @f(i64 %v0, i64 %v1, float %v2, ptr %v3) {
  %v4 = icmp ult i64 %v1, %v0
  %v5 = xor i1 %v4, true
  %v6 = trunc i64 %v0 to i1
  %v7 = and i1 %v6, %v5
  %v8 = fpext float %v2 to double
  %v9 = fcmp ogt float %v2, -0.0
  %v10 = select nnan i1 %v9, double 0.0, double %v8
  %v11 = fptoui float %v2 to i64
  %v12 = fcmp oge float %v2, 0.0
  %v13 = fcmp olt float %v2, 0x43F0000000000000
  %v14 = and i1 %v12, %v13
  %v15 = select i1 %v14, i64 %v11, i64 -9223372036854775808
  %v16 = ashr i64 %v15, 2
  %v17 = getelementptr i8, ptr %v3, i32 16
  %v18 = load double, ptr %v17, align 8
  %v19 = sitofp i64 %v1 to double
  %v20 = fsub double %v18, %v19
  store double %v20, ptr %v17, align 8
  %v21 = and i64 %v1, 15
  %v22 = getelementptr inbounds [2 x i8], ptr %v3, i64 %v21
  %v23 = load i16, ptr %v22, align 2
  %v24 = uitofp nneg i16 %v23 to float
  %v25 = uitofp i64 %v21 to float
  %v26 = fsub float %v2, %v25
  %v27 = fmul float %v25, %v24
  %v28 = fadd float %v27, %v26
  %v29 = fadd float %v24, %v28
  %v30 = fsub float %v29, %v24
  %v31 = fadd float %v30, %v29
  %v32 = fsub float %v31, %v30
  %v33 = fadd float %v32, %v31
  %v34 = fsub float %v33, %v32
  %v35 = fadd float %v34, %v33
  %v36 = fsub float %v35, %v34
  %v37 = fadd float %v36, %v35
  %v38 = fsub float %v37, %v36
  %v39 = fadd float %v38, %v37
  %v40 = fsub float %v39, %v38
  %v41 = fadd float %v40, %v39
  %v42 = fadd float %v41, %v38
  %v43 = fsub float %v42, %v37
  %v44 = fsub float %v43, %v36
  %v45 = fadd float %v44, %v35
  %v46 = fadd float %v45, %v34
  %v47 = fsub float %v46, %v33
  %v48 = fsub float %v47, %v32
  %v49 = fadd float %v48, %v31
  %v50 = fadd float %v49, %v30
  %v51 = fsub float %v50, %v29
  %v52 = trunc i64 %v15 to i32
  %v53 = xor i64 %v21, %v16
  %v54 = xor i1 %v7, true
  %v55 = select i1 %v54, i64 %v21, i64 %v53
  %v56 = bitcast float %v46 to i32
  %v57 = bitcast i32 %v56 to float
  %v58 = call i32 @llvm.fptosi.sat.i32.f64(double %v18)
  %v59 = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %v52, i32 %v58)
  %v60 = extractvalue { i32, i1 } %v59, 0
  %v61 = extractvalue { i32, i1 } %v59, 1
  %v62 = trunc i64 %v55 to i32
  %v63 = icmp sgt i32 %v62, %v60
  %v64 = and i1 %v61, %v63
  %v65 = call i64 @llvm.fptosi.sat.i64.f32(float %v40)
  %v66 = trunc i64 %v65 to i1
  %v67 = and i1 %v66, %v64
  %v68 = trunc i64 %v16 to i1
  %v69 = select i1 %v67, i1 true, i1 %v68
  %v70 = select i1 %v69, i32 -2147483647, i32 1
  %v71 = mul i32 %v58, %v70
  store i1 %v4, ptr @g0, align 1
  store i1 %v6, ptr getelementptr (i8, ptr @g0, i32 1), align 1
  store double %v10, ptr getelementptr (i8, ptr @g0, i32 8), align 8
  store float %v51, ptr getelementptr (i8, ptr @g0, i32 16), align 4
  store float %v57, ptr getelementptr (i8, ptr @g0, i32 20), align 4
  ret i32 %v71
}

declare i32 @llvm.fptosi.sat.i32.f64(double)
declare i64 @llvm.fptosi.sat.i64.f32(float)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)
