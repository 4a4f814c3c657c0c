target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv5te-unknown-none-eabi"

define i32 @f(i32 %v0, i32 %v1, i32 %v2, i32 %v3, i32 %v4, i32 %v5) {
b0:
  %v6 = add i32 %v0, %v1
  %v7 = icmp ult i32 %v6, %v0
  %v8 = zext i1 %v7 to i32
  %v9 = add i32 %v2, %v8
  %v10 = add i32 %v9, %v8
  %v11 = mul i32 0, %v8
  %v12 = mul i32 %v8, %v11
  %v13 = icmp uge i32 %v12, %v8
  %v14 = sext i1 %v13 to i32
  %v15 = trunc i32 %v14 to i1
  %v16 = xor i1 %v15, true
  %v17 = add i32 %v10, %v2
  %v18 = icmp slt i32 %v17, 1
  %v19 = icmp ne i32 %v12, %v8
  %v20 = or i1 %v18, %v19
  %v21 = select i1 %v16, i1 %v16, i1 %v20
  %v22 = trunc i32 %v4 to i1
  %v23 = icmp sge i32 %v8, %v3
  %v24 = select i1 %v22, i1 %v23, i1 false
  %v25 = and i1 %v24, %v21
  %v26 = xor i1 %v25, true
  br i1 %v26, label %b1, label %b4
b1:
  %v27 = icmp sgt i32 %v17, -1
  %v28 = add i32 %v2, %v10
  %v29 = icmp sgt i32 %v28, -1
  %v30 = icmp sle i32 %v9, 0
  %v31 = and i1 %v29, %v30
  %v32 = add i32 -1, %v0
  %v33 = icmp ugt i32 2, %v32
  %v34 = xor i1 %v33, %v31
  %v35 = and i1 %v20, %v34
  %v36 = add i32 %v1, 8192
  %v37 = icmp ugt i32 %v1, %v5
  %v38 = select i1 %v37, i32 -1, i32 %v36
  %v39 = sub i32 %v14, %v38
  %v40 = icmp ult i32 %v38, %v14
  %v41 = zext i1 %v40 to i32
  %v42 = sub i32 %v41, %v39
  %v43 = sub i32 %v41, %v42
  br i1 %v35, label %b2, label %b3
b2:
  br label %b3
b3:
  %v44 = phi i32 [ 7, %b1 ], [ %v43, %b2 ]
  %v45 = phi i32 [ %v43, %b1 ], [ %v28, %b2 ]
  %v46 = phi i32 [ %v8, %b1 ], [ %v6, %b2 ]
  %v47 = sext i1 %v27 to i32
  %v48 = sub i32 %v47, %v44
  %v49 = xor i32 %v48, %v45
  %v50 = sub i32 %v49, %v46
  br i1 %v7, label %b5, label %b4
b4:
  ret i32 -2
b5:
  %v51 = phi i32 [ %v50, %b3 ]
  ret i32 %v51
}
