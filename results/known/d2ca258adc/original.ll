target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define <8 x i16> @f(double %v0, double %v1, ptr %v2, i32 %v3) {
  %v4 = fptrunc double %v0 to float
  %v5 = fptrunc double %v1 to float
  %v6 = fadd nnan ninf float %v4, %v5
  %v7 = fpext float %v6 to double
  %v8 = or i32 %v3, -8
  %v9 = getelementptr inbounds i8, ptr %v2, i32 32
  %v10 = getelementptr [4 x i8], ptr %v9, i32 %v8
  call void @llvm.memset.p0.i32(ptr align 4 %v10, i8 -40, i32 4, i1 false)
  %v11 = call i16 @llvm.fptosi.sat.i16.f64(double %v7)
  %v12 = insertelement <8 x i16> poison, i16 %v11, i32 0
  %v13 = shufflevector <8 x i16> %v12, <8 x i16> poison, <8 x i32> zeroinitializer
  %v14 = shl <8 x i16> %v13, <i16 8, i16 8, i16 8, i16 8, i16 8, i16 8, i16 8, i16 8>
  %v15 = add <8 x i16> %v14, %v13
  %v16 = and <8 x i16> %v13, <i16 -2, i16 -2, i16 -2, i16 -2, i16 -2, i16 -2, i16 -2, i16 -2>
  %v17 = and <8 x i16> %v15, <i16 1, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1>
  %v18 = shl <8 x i16> %v17, zeroinitializer
  %v19 = or <8 x i16> %v18, %v16
  ret <8 x i16> %v19
}

declare i16 @llvm.fptosi.sat.i16.f64(double)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
