target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv8a-unknown-linux-gnueabihf"

@g0 = global [4 x i8] zeroinitializer, align 4

define i32 @f(ptr %v0, i32 %v1, float %v2) optsize {
  %v3 = or i32 %v1, -8
  %v4 = getelementptr i8, ptr %v0, i32 32
  %v5 = getelementptr [4 x i8], ptr %v4, i32 %v3
  %v6 = load i32, ptr %v5, align 4
  %v7 = icmp sge i32 %v6, 1
  store i32 1, ptr %v5, align 4
  %v8 = fmul float 0.0, %v2
  %v9 = fadd float %v2, %v8
  %v10 = fcmp oeq float %v2, 1.0
  %v11 = xor i1 %v10, true
  %v12 = select i1 %v11, float %v9, float %v2
  %v13 = xor i1 %v11, %v11
  %v14 = xor i1 %v13, true
  %v15 = call { i1, i1 } @llvm.sadd.with.overflow.i1(i1 %v14, i1 %v11)
  %v16 = extractvalue { i1, i1 } %v15, 0
  %v17 = extractvalue { i1, i1 } %v15, 1
  store float %v12, ptr @g0, align 4
  %v18 = zext i1 %v7 to i32
  %v19 = sext i1 %v16 to i32
  %v20 = sub i32 %v18, %v19
  %v21 = sext i1 %v17 to i32
  %v22 = add i32 %v20, %v21
  ret i32 %v22
}

declare { i1, i1 } @llvm.sadd.with.overflow.i1(i1, i1)
