target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

define internal i32 @helper0(i32 %v0, i32 %v1, i32 %v2) {
  %v3 = alloca [1030 x i32], align 8
  %v4 = getelementptr i8, ptr %v3, i32 4088
  store i32 %v0, ptr %v4, align 4
  %v5 = getelementptr { [4 x i8], i8 }, ptr %v4, i32 0, i32 1
  store i32 %v1, ptr %v5, align 4
  %v6 = sub i32 %v1, 8392704
  %v7 = icmp eq i32 %v6, %v2
  %v8 = select i1 %v7, ptr %v4, ptr %v4
  %v9 = getelementptr i8, ptr %v8, i32 3
  %v10 = load i8, ptr %v9, align 1
  %v11 = zext i8 %v10 to i32
  %v12 = shl i32 %v11, 0
  %v13 = getelementptr { [2 x i8], i8 }, ptr %v8, i32 0, i32 1
  %v14 = load i8, ptr %v13, align 2
  %v15 = zext i8 %v14 to i32
  %v16 = shl i32 %v15, 8
  %v17 = or i32 %v12, %v16
  %v18 = getelementptr i8, ptr %v8, i32 1
  %v19 = load i8, ptr %v18, align 1
  %v20 = zext i8 %v19 to i32
  %v21 = shl i32 %v20, 16
  %v22 = or i32 %v17, %v21
  %v23 = load i8, ptr %v8, align 8
  %v24 = zext i8 %v23 to i32
  %v25 = shl i32 %v24, 24
  %v26 = or i32 %v22, %v25
  ret i32 %v26
}

define i32 @f(i32 %v0, ptr %v1, i32 %v2, i32 %v3) minsize optsize {
  %v4 = xor i32 %v0, 227567285
  %v5 = icmp slt i32 %v4, 0
  %v6 = zext i1 %v5 to i32
  %v7 = and i32 %v6, %v6
  %v8 = and i32 %v2, 7
  %v9 = getelementptr [4 x i8], ptr %v1, i32 %v8
  store i32 %v0, ptr %v9, align 4
  %v10 = and i32 %v2, 31
  %v11 = ashr i32 %v7, %v10
  %v12 = ashr i32 %v11, %v10
  %v13 = sub i32 %v11, 59
  %v14 = icmp sle i32 %v4, %v13
  %v15 = xor i1 %v14, true
  %v16 = select i1 %v15, i32 %v12, i32 %v11
  %v17 = and i32 %v16, 7
  %v18 = getelementptr [4 x i8], ptr %v1, i32 %v17
  %v19 = load i32, ptr %v18, align 4
  %v20 = tail call i32 @helper0(i32 %v19, i32 255, i32 %v3)
  ret i32 %v20
}
