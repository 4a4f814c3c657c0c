target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define double @f(i4 %v0, i4 signext %v1, i4 %v2, i2 signext %v3, double %v4, double %v5) {
b0:
  %v6 = icmp ult i4 %v0, -1
  %v7 = sitofp i4 %v0 to double
  %v8 = fcmp nnan ueq double %v7, 5.0
  %v9 = and i1 %v6, %v8
  %v10 = fcmp nnan ninf ueq double %v7, 5.0
  %v11 = or i1 %v9, %v10
  %v12 = icmp sgt i4 %v1, -1
  %v13 = and i1 %v11, %v12
  %v14 = fcmp ninf one double %v7, -7.0
  %v15 = or i1 %v13, %v14
  %v16 = or i4 %v0, 1
  %v17 = mul i4 %v2, %v16
  %v18 = udiv i4 %v17, %v16
  %v19 = select i1 %v15, i4 %v16, i4 0
  %v20 = sub nuw i4 %v18, %v19
  %v21 = call i2 @llvm.uadd.sat.i2(i2 %v3, i2 -2)
  %v22 = call i2 @llvm.uadd.sat.i2(i2 %v21, i2 -1)
  %v23 = zext i2 %v22 to i4
  %v24 = zext i2 %v3 to i4
  %v25 = or i4 %v24, %v23
  %v26 = add i4 %v20, %v25
  %v27 = xor i4 %v26, %v20
  %v28 = add i4 %v27, %v26
  %v29 = xor i4 %v28, %v27
  %v30 = add i4 %v29, %v28
  %v31 = xor i4 %v30, %v29
  %v32 = add i4 %v31, %v30
  %v33 = xor i4 %v32, %v31
  %v34 = add i4 %v33, %v32
  %v35 = add i4 %v34, %v33
  %v36 = add i4 %v35, %v32
  %v37 = xor i4 %v36, %v31
  %v38 = xor i4 %v37, %v30
  %v39 = add i4 %v38, %v29
  %v40 = add i4 %v39, %v28
  %v41 = xor i4 %v40, %v27
  %v42 = xor i4 %v41, %v26
  %v43 = uitofp i4 %v42 to double
  %v44 = fdiv nnan double %v43, 0x416FFFFFFFFFFFFF
  %v45 = fcmp ninf ugt double %v5, %v4
  %v46 = xor i1 %v45, true
  %v47 = select i1 %v46, double %v43, double %v44
  %v48 = fdiv nnan double %v47, 0x416FFFFFFFFFFFFF
  %v49 = frem double 1.0, %v48
  %v50 = frem double %v44, %v48
  %v51 = frem double %v49, %v50
  %v52 = call double @llvm.copysign.f64(double %v51, double 10325707.0)
  %v53 = fneg double %v52
  br i1 %v12, label %b2, label %b1
b1:
  br label %b2
b2:
  %v54 = phi double [ %v53, %b0 ], [ %v47, %b1 ]
  ret double %v54
}

declare double @llvm.copysign.f64(double, double)
declare i2 @llvm.uadd.sat.i2(i2, i2)
