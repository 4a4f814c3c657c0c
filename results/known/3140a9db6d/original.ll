target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

@g0 = global [14 x i8] zeroinitializer, align 8

define i7 @f(i32 %v0, <16 x i8> %v1, <16 x i8> %v2) {
  %v3 = and i32 %v0, 31
  %v4 = ashr i32 134217727, %v3
  %v5 = icmp sge <16 x i8> %v1, <i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73, i8 73>
  %v6 = trunc nuw <16 x i8> %v1 to <16 x i1>
  %v7 = select <16 x i1> %v5, <16 x i1> %v6, <16 x i1> zeroinitializer
  %v8 = and <16 x i1> %v5, %v7
  %v9 = or disjoint <16 x i8> %v1, %v2
  %v10 = icmp eq <16 x i8> zeroinitializer, %v9
  %v11 = trunc i32 %v3 to i8
  %v12 = insertelement <16 x i8> zeroinitializer, i8 %v11, i32 0
  %v13 = shufflevector <16 x i8> %v12, <16 x i8> zeroinitializer, <16 x i32> zeroinitializer
  %v14 = icmp sge <16 x i8> %v13, %v9
  %v15 = or <16 x i1> %v8, %v14
  %v16 = icmp ule <16 x i8> %v13, %v9
  %v17 = trunc <16 x i8> %v9 to <16 x i1>
  %v18 = or <16 x i1> %v16, %v17
  %v19 = or <16 x i1> %v15, %v18
  %v20 = or <16 x i1> %v10, %v19
  %v21 = and <16 x i8> %v9, %v2
  %v22 = icmp eq <16 x i8> %v21, <i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1>
  %v23 = or <16 x i1> %v6, %v22
  %v24 = and <16 x i1> %v20, %v23
  %v25 = zext i8 %v11 to i16
  %v26 = insertelement <3 x i16> zeroinitializer, i16 %v25, i32 0
  %v27 = shufflevector <3 x i16> %v26, <3 x i16> zeroinitializer, <3 x i32> zeroinitializer
  %v28 = bitcast <3 x i16> %v27 to <2 x i24>
  %v29 = shufflevector <16 x i8> %v1, <16 x i8> %v1, <2 x i32> <i32 8, i32 9>
  %v30 = sext <2 x i8> %v29 to <2 x i24>
  %v31 = call <2 x i24> @llvm.umin.v2i24(<2 x i24> %v28, <2 x i24> <i24 2, i24 2>)
  %v32 = call <2 x i24> @llvm.fshl.v2i24(<2 x i24> %v31, <2 x i24> <i24 2, i24 2>, <2 x i24> %v31)
  %v33 = icmp eq <2 x i24> %v31, %v32
  %v34 = zext <2 x i1> %v33 to <2 x i24>
  %v35 = extractelement <2 x i24> %v34, i32 1
  %v36 = trunc i24 %v35 to i7
  store i32 %v4, ptr @g0, align 4
  store <16 x i1> %v24, ptr getelementptr (i8, ptr @g0, i32 4), align 2
  store <2 x i24> %v30, ptr getelementptr (i8, ptr @g0, i32 8), align 8
  ret i7 %v36
}

declare <2 x i24> @llvm.fshl.v2i24(<2 x i24>, <2 x i24>, <2 x i24>)
declare <2 x i24> @llvm.umin.v2i24(<2 x i24>, <2 x i24>)
