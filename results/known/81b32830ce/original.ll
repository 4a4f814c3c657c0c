target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7em-unknown-none-eabihf"

@g0 = global [32 x i8] zeroinitializer, align 8

define i64 @f(i64 %v0, i64 %v1) {
  %v2 = or i64 %v0, -4
  %v3 = ptrtoint ptr @g0 to i32
  %v4 = add i32 %v3, 32
  %v5 = inttoptr i32 %v4 to ptr
  %v6 = getelementptr inbounds [8 x i8], ptr %v5, i64 %v2
  %v7 = load i64, ptr %v6, align 8
  %v8 = icmp ult i64 %v7, %v1
  store i64 %v1, ptr %v6, align 8
  %v9 = xor i64 %v2, 3445463815268629294
  %v10 = trunc i64 %v1 to i16
  %v11 = or i16 %v10, -4
  %v12 = getelementptr inbounds i8, ptr %v6, i32 8
  %v13 = getelementptr inbounds [2 x i8], ptr %v12, i16 %v11
  store i16 %v11, ptr %v13, align 2
  %v14 = xor i16 2243, %v11
  %v15 = icmp ugt i16 %v14, -2242
  %v16 = select i1 %v15, i16 %v14, i16 64
  %v17 = sext i1 %v8 to i64
  %v18 = add i64 %v17, %v9
  %v19 = zext i16 %v16 to i64
  %v20 = sub i64 %v18, %v19
  ret i64 %v20
}
