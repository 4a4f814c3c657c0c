target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

@g0 = global [32 x i8] zeroinitializer, align 8
@g1 = constant [32 x i8] c"\9C\A7\C6A\FE\D5J\13\86\C8\FA\C0\C6j\B0\1B\F0[^1%7\E7\A6n4\BA\07G#;\8D", align 8
@g2 = global [8 x i8] zeroinitializer, align 8

define i64 @f(i8 zeroext %v0, i8 signext %v1, i8 zeroext %v2, i8 zeroext %v3) {
  %v4 = sub i8 %v0, %v1
  %v5 = sub i8 %v1, %v0
  %v6 = icmp sle i8 %v0, %v1
  %v7 = select i1 %v6, i8 %v4, i8 %v5
  %v8 = sub i8 %v7, 11
  %v9 = sub i8 11, %v7
  %v10 = icmp sgt i8 %v7, -11
  %v11 = select i1 %v10, i8 %v8, i8 %v9
  %v12 = mul i8 %v2, %v7
  %v13 = add i8 %v12, %v3
  %v14 = xor i8 %v11, %v13
  %v15 = or i8 %v14, 8
  %v16 = zext i8 %v8 to i64
  %v17 = sub i64 %v16, 70368743129088
  %v18 = icmp eq i64 -70368743128856, %v17
  %v19 = select i1 %v18, i64 %v17, i64 70368743129088
  %v20 = zext i8 %v15 to i64
  %v21 = and i64 %v20, 63
  %v22 = shl i64 -1, %v21
  %v23 = and i64 %v22, %v20
  %v24 = and i64 %v23, 63
  %v25 = ashr i64 -70368743129089, %v24
  %v26 = select i1 %v10, i8* bitcast ([32 x i8]* @g0 to i8*), i8* bitcast ([32 x i8]* @g0 to i8*)
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* align 8 %v26, i8* align 8 bitcast ([32 x i8]* @g1 to i8*), i32 10, i1 false)
  %t1 = bitcast i8* bitcast ([8 x i8]* @g2 to i8*) to i64*
  store i64 %v19, i64* %t1, align 8
  ret i64 %v25
}

declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i1)
