target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7a-unknown-linux-gnueabihf"

define i64 @f(i32 %v0, <8 x i16> %v1, <8 x i16> %v2) optsize {
  %v3 = ashr i32 %v0, 16
  %v4 = and i32 65535, %v3
  %v5 = shl i32 %v4, 16
  %v6 = or i32 %v3, %v5
  %v7 = sub <8 x i16> %v1, <i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1>
  %v8 = icmp uge <8 x i16> %v1, <i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1, i16 -1>
  %v9 = select <8 x i1> %v8, <8 x i16> zeroinitializer, <8 x i16> %v7
  %v10 = icmp ule <8 x i16> %v9, %v1
  %v11 = zext <8 x i1> %v10 to <8 x i16>
  %v12 = add <8 x i16> %v2, %v11
  %v13 = icmp ult <8 x i16> %v11, %v2
  %v14 = select <8 x i1> %v13, <8 x i16> %v12, <8 x i16> zeroinitializer
  %v15 = or <8 x i16> %v7, %v11
  %v16 = xor <8 x i16> %v1, %v15
  %v17 = icmp ne <8 x i16> <i16 3, i16 3, i16 3, i16 3, i16 3, i16 3, i16 3, i16 3>, %v16
  %v18 = trunc i32 %v0 to i16
  %v19 = insertelement <8 x i16> poison, i16 %v18, i32 0
  %v20 = shufflevector <8 x i16> %v19, <8 x i16> poison, <8 x i32> zeroinitializer
  %v21 = select <8 x i1> %v17, <8 x i16> <i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 -32768>, <8 x i16> zeroinitializer
  %v22 = add <8 x i16> %v20, %v21
  %v23 = zext i32 %v6 to i64
  %v24 = shufflevector <8 x i16> %v14, <8 x i16> %v14, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %v25 = shufflevector <8 x i16> %v14, <8 x i16> %v14, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %v26 = add <4 x i16> %v24, %v25
  %v27 = bitcast <4 x i16> %v26 to i64
  %v28 = add i64 %v23, %v27
  %v29 = shufflevector <8 x i16> %v22, <8 x i16> %v22, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %v30 = shufflevector <8 x i16> %v22, <8 x i16> %v22, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %v31 = add <4 x i16> %v29, %v30
  %v32 = bitcast <4 x i16> %v31 to i64
  %v33 = add i64 %v28, %v32
  ret i64 %v33
}
