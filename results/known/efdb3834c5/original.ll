target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @f(float %v0, double %v1, <4 x i32> %v2) {
  %v3 = insertelement <4 x float> <float 0x380FFFFFC0000000, float 0x380FFFFFC0000000, float 0x380FFFFFC0000000, float 0x380FFFFFC0000000>, float %v0, i32 1
  %v4 = fcmp ule double %v1, 0xC3F0000000000001
  %v5 = fptrunc double %v1 to float
  %v6 = fpext float %v5 to double
  %v7 = bitcast <4 x i32> %v2 to <4 x float>
  %v8 = fadd <4 x float> %v3, %v7
  %v9 = fsub <4 x float> %v8, %v3
  %v10 = fadd <4 x float> %v9, %v8
  %v11 = fsub <4 x float> %v10, %v9
  %v12 = fadd <4 x float> %v11, %v10
  %v13 = fsub <4 x float> %v12, %v11
  %v14 = fadd <4 x float> %v13, %v12
  %v15 = fsub <4 x float> %v14, %v13
  %v16 = fadd <4 x float> %v15, %v14
  %v17 = fsub <4 x float> %v16, %v15
  %v18 = fadd <4 x float> %v17, %v16
  %v19 = fsub <4 x float> %v18, %v17
  %v20 = fadd <4 x float> %v19, %v18
  %v21 = fsub <4 x float> %v20, %v19
  %v22 = fadd <4 x float> %v21, %v20
  %v23 = fsub <4 x float> %v22, %v21
  %v24 = fadd <4 x float> %v23, %v22
  %v25 = fsub <4 x float> %v24, %v23
  %v26 = fadd <4 x float> %v25, %v24
  %v27 = fadd <4 x float> %v26, %v23
  %v28 = fsub <4 x float> %v27, %v22
  %v29 = fsub <4 x float> %v28, %v21
  %v30 = fadd <4 x float> %v29, %v20
  %v31 = fadd <4 x float> %v30, %v19
  %v32 = fsub <4 x float> %v31, %v18
  %v33 = fsub <4 x float> %v32, %v17
  %v34 = fadd <4 x float> %v33, %v16
  %v35 = fadd <4 x float> %v34, %v15
  %v36 = fsub <4 x float> %v35, %v14
  %v37 = fsub <4 x float> %v36, %v13
  %v38 = fadd <4 x float> %v37, %v12
  %v39 = fadd <4 x float> %v38, %v11
  %v40 = fsub <4 x float> %v39, %v10
  %v41 = fsub <4 x float> %v40, %v9
  %v42 = fadd <4 x float> %v41, %v8
  %v43 = zext i1 %v4 to i32
  %v44 = call i32 @llvm.fptosi.sat.i32.f64(double %v6)
  %v45 = add i32 %v43, %v44
  %v46 = shufflevector <4 x float> %v42, <4 x float> %v42, <2 x i32> <i32 0, i32 1>
  %v47 = shufflevector <4 x float> %v42, <4 x float> %v42, <2 x i32> <i32 2, i32 3>
  %v48 = fsub <2 x float> %v46, %v47
  %v49 = shufflevector <2 x float> %v48, <2 x float> %v48, <1 x i32> zeroinitializer
  %v50 = shufflevector <2 x float> %v48, <2 x float> %v48, <1 x i32> <i32 1>
  %v51 = fsub <1 x float> %v49, %v50
  %v52 = fcmp uno <1 x float> %v51, %v51
  %v53 = select <1 x i1> %v52, <1 x float> <float -77.0>, <1 x float> %v51
  %v54 = bitcast <1 x float> %v53 to i32
  %v55 = sub i32 %v45, %v54
  ret i32 %v55
}

declare i32 @llvm.fptosi.sat.i32.f64(double)
