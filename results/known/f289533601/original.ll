target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i64 @f(i64 %v0, i32 %v1, i32 %v2, i64 %v3, i32 %v4, i32 %v5, i32 %v6, i32 %v7, i32 %v8, i64 %v9, i64 %v10) {
  %v11 = and i32 %v7, %v6
  %v12 = add nsw i32 %v6, %v11
  %v13 = and i32 %v7, %v12
  %v14 = icmp sgt i32 %v11, %v13
  %v15 = zext i1 %v14 to i32
  %v16 = icmp slt i32 %v12, 1
  %v17 = select i1 %v16, i32 67108736, i32 %v15
  %v18 = icmp uge i32 %v12, 12
  %v19 = select i1 %v18, i32 %v12, i32 %v17
  %v20 = trunc i32 %v19 to i8
  %v21 = xor i8 %v20, 14
  %v22 = icmp ne i8 15, %v21
  %v23 = zext i1 %v22 to i32
  %v24 = select i1 %v22, i32 %v23, i32 67108736
  %v25 = sext i32 %v1 to i64
  %v26 = sub i64 %v0, %v25
  %v27 = zext i32 %v2 to i64
  %v28 = add i64 %v26, %v27
  %v29 = sub i64 %v28, %v3
  %v30 = zext i32 %v4 to i64
  %v31 = xor i64 %v29, %v30
  %v32 = zext i32 %v5 to i64
  %v33 = sub i64 %v31, %v32
  %v34 = zext i32 %v8 to i64
  %v35 = add i64 %v33, %v34
  %v36 = add i64 %v35, %v9
  %v37 = sub i64 %v36, %v10
  %v38 = sext i32 %v24 to i64
  %v39 = sub i64 %v37, %v38
  ret i64 %v39
}
