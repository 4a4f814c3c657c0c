target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i64 @f(i32 %v0, float %v1, double %v2, i64 %v3, i64 %v4) minsize optsize {
  %v5 = icmp sgt i32 %v0, 65535
  %v6 = select i1 %v5, i32 %v0, i32 65792
  %v7 = add i32 %v0, -65536
  %v8 = icmp ule i32 %v7, 65535
  %v9 = select i1 %v8, i32 %v6, i32 %v0
  %v10 = fcmp ugt float %v1, 0.0
  %v11 = fsub float 0.0, %v1
  %v12 = select i1 %v10, float %v1, float %v11
  %v13 = fpext float %v11 to double
  %v14 = fadd double %v2, %v13
  %v15 = fcmp oeq double %v2, 0.0
  %v16 = select i1 %v15, double %v2, double %v14
  %v17 = fadd double %v13, %v16
  %v18 = fadd double %v16, 1.5
  %v19 = fadd double %v18, -0.0
  %v20 = fneg double %v18
  %v21 = fsub double %v17, %v20
  %v22 = fneg double %v21
  %v23 = fneg double %v21
  %v24 = sitofp i32 %v9 to double
  %v25 = fsub double %v24, %v13
  %v26 = fadd double %v25, 2.0
  %v27 = fsub double %v13, %v24
  %v28 = fadd double %v26, %v27
  %v29 = fcmp ord double %v28, %v13
  %v30 = select i1 %v29, double %v28, double %v13
  %v31 = fcmp ult double %v30, %v23
  %v32 = fcmp ult double %v22, %v23
  %v33 = select i1 %v31, i1 true, i1 %v32
  %v34 = fsub double %v19, %v19
  %v35 = fdiv double %v19, %v34
  %v36 = select i1 %v33, double 0xC075A47A80000000, double %v35
  %v37 = icmp sge i64 %v3, %v4
  %v38 = select i1 %v37, i64 %v4, i64 %v3
  %v39 = select i1 false, float -77.0, float %v12
  %v40 = bitcast float %v39 to i32
  %v41 = zext i32 %v40 to i64
  %v42 = select i1 false, double -77.0, double %v36
  %v43 = bitcast double %v42 to i64
  %v44 = add i64 %v41, %v43
  %v45 = add i64 %v44, %v38
  ret i64 %v45
}
