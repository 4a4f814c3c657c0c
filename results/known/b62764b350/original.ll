target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

@g0 = global [8 x i8] zeroinitializer, align 4

define i20 @helper0(float %v0, float %v1, ptr %v2, i40 %v3, i40 %v4, i50 %v5, i20 %v6) noinline {
  %v7 = fcmp ult float %v0, %v1
  %v8 = select i1 %v7, i20 1, i20 1
  %v9 = sext i20 %v8 to i40
  %v10 = sext i20 233 to i40
  %v11 = mul i40 %v9, %v10
  %v12 = ashr i40 %v11, 10
  %v13 = icmp sle i40 %v12, %v3
  %v14 = select i1 %v13, i40 %v12, i40 -128
  %v15 = icmp slt i40 %v14, %v4
  %v16 = select i1 %v15, i40 2717950464, i40 %v14
  %v17 = trunc i40 %v16 to i20
  %v18 = getelementptr inbounds i8, ptr %v2, i32 16
  %v19 = bitcast ptr %v18 to ptr
  %v20 = load i16, ptr %v19, align 8
  %v21 = zext i16 %v20 to i48
  %v22 = shl i48 %v21, 0
  %v23 = getelementptr inbounds i8, ptr %v18, i32 2
  %v24 = load i16, ptr %v23, align 2
  %v25 = zext i16 %v24 to i48
  %v26 = shl i48 %v25, 16
  %v27 = or i48 %v26, %v22
  %v28 = ptrtoint ptr %v18 to i32
  %v29 = add i32 %v28, 4
  %v30 = inttoptr i32 %v29 to ptr
  %v31 = load i16, ptr %v30, align 4
  %v32 = zext i16 %v31 to i48
  %v33 = shl i48 %v32, 32
  %v34 = or i48 %v33, %v27
  call void @llvm.memmove.p0.p0.i32(ptr align 8 %v18, ptr align 8 %v18, i32 5, i1 false)
  %v35 = trunc i48 %v34 to i25
  %v36 = zext i20 %v17 to i50
  %v37 = call i50 @llvm.smax.i50(i50 %v36, i50 -16777216)
  %v38 = icmp slt i50 %v37, %v5
  %v39 = select i1 %v38, i50 %v37, i50 16777215
  %v40 = trunc i50 %v39 to i25
  %v41 = sitofp i25 %v40 to float
  %v42 = bitcast float %v41 to i32
  %v43 = or i32 -2147483648, %v42
  %v44 = bitcast i32 %v43 to float
  %v45 = bitcast float %v44 to i32
  %v46 = and i32 %v45, 2147483647
  %v47 = bitcast i32 %v46 to float
  %v48 = fneg ninf float %v47
  %v49 = add nuw i20 %v17, 32768
  %v50 = icmp uge i20 %v6, %v49
  %v51 = zext i1 %v50 to i20
  %v52 = mul i20 %v51, 4096
  store i25 %v35, ptr @g0, align 4
  store float %v48, ptr getelementptr (i8, ptr @g0, i32 4), align 4
  ret i20 %v52
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load float, ptr %v1, align 8
  %v3 = getelementptr i8, ptr %v0, i32 8
  %v4 = load float, ptr %v3, align 8
  %v5 = getelementptr i8, ptr %v0, i32 16
  %v6 = load ptr, ptr %v5, align 8
  %v7 = getelementptr i8, ptr %v0, i32 24
  %v8 = load i64, ptr %v7, align 8
  %v9 = trunc i64 %v8 to i40
  %v10 = getelementptr i8, ptr %v0, i32 32
  %v11 = load i64, ptr %v10, align 8
  %v12 = trunc i64 %v11 to i40
  %v13 = getelementptr i8, ptr %v0, i32 40
  %v14 = load i64, ptr %v13, align 8
  %v15 = trunc i64 %v14 to i50
  %v16 = getelementptr i8, ptr %v0, i32 48
  %v17 = load i32, ptr %v16, align 8
  %v18 = trunc i32 %v17 to i20
  %v19 = call i20 @helper0(float %v2, float %v4, ptr %v6, i40 %v9, i40 %v12, i50 %v15, i20 %v18)
  %v20 = zext i20 %v19 to i32
  %v21 = getelementptr i8, ptr %v0, i32 56
  store i32 %v20, ptr %v21, align 8
  ret void
}

declare i50 @llvm.smax.i50(i50, i50)
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
