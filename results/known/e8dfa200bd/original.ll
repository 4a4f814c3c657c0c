target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

@g0 = global [32 x i8] zeroinitializer, align 8
@g1 = global [9 x i8] zeroinitializer, align 8

define i32 @helper0(<2 x i1> %v0, <2 x i1> %v1, <2 x i32> %v2, i8* %v3, i1 %v4, i1 %v5) noinline {
  %v6 = mul <2 x i1> zeroinitializer, %v1
  %v7 = mul <2 x i1> %v0, %v6
  %v8 = sub <2 x i32> %v2, zeroinitializer
  %v9 = sub <2 x i32> %v8, <i32 805306367, i32 1>
  %v10 = and <2 x i1> %v7, <i1 true, i1 true>
  %v11 = mul <2 x i1> %v10, zeroinitializer
  %v12 = extractelement <2 x i32> %v8, i32 0
  %v13 = trunc i32 %v12 to i16
  %v14 = icmp uge i16 %v13, 4095
  %v15 = select i1 %v14, i8* bitcast ([32 x i8]* @g0 to i8*), i8* %v3
  %v16 = getelementptr i8, i8* %v15, i32 6
  %v17 = lshr i32 %v12, 0
  %v18 = trunc i32 %v17 to i16
  %t1 = bitcast i8* %v16 to i16*
  store i16 %v18, i16* %t1, align 2
  %v19 = getelementptr i8, i8* %v15, i32 4
  %v20 = lshr i32 %v12, 16
  %v21 = trunc i32 %v20 to i16
  %t2 = bitcast i8* %v19 to i16*
  store i16 %v21, i16* %t2, align 4
  %t3 = bitcast i8* %v15 to { [2 x i8], i8 }*
  %v22 = getelementptr { [2 x i8], i8 }, { [2 x i8], i8 }* %t3, i32 0, i32 1
  %v23 = lshr i32 %v12, 31
  %v24 = trunc i32 %v23 to i16
  %t4 = bitcast i8* %v22 to i16*
  store i16 %v24, i16* %t4, align 2
  %v25 = lshr i32 %v12, 31
  %v26 = trunc i32 %v25 to i16
  %t5 = bitcast i8* %v15 to i16*
  store i16 %v26, i16* %t5, align 8
  %v27 = getelementptr i8, i8* %v15, i32 6
  %t6 = bitcast i8* %v27 to i16*
  store i16 4095, i16* %t6, align 2
  %t7 = bitcast i8* %v15 to i32*
  store i32 %v25, i32* %t7, align 8
  %v28 = trunc i32 %v23 to i8
  %v29 = add i8 %v28, 0
  %v30 = or i8 %v29, %v29
  %v31 = and i8 %v30, 7
  %v32 = shl i8 -1, %v31
  %v33 = trunc i32 %v25 to i1
  %v34 = icmp sgt i1 %v14, %v33
  %v35 = select i1 %v34, i1 %v33, i1 %v33
  %v36 = and i1 %v33, false
  %v37 = lshr i1 %v35, %v36
  %v38 = icmp ne i1 %v4, %v14
  %v39 = icmp eq i1 %v5, %v14
  %v40 = select i1 %v39, i1 %v37, i1 %v14
  %v41 = or i1 %v40, false
  %v42 = shl i1 %v41, false
  %v43 = and i1 %v40, false
  %v44 = shl i1 false, %v43
  %v45 = xor i1 %v44, %v40
  %v46 = and i1 %v45, false
  %v47 = ashr i1 %v42, %v46
  %v48 = and i1 %v40, %v38
  %v49 = icmp eq i1 %v47, %v48
  %t8 = bitcast i8* bitcast ([9 x i8]* @g1 to i8*) to <2 x i32>*
  store <2 x i32> %v9, <2 x i32>* %t8, align 8
  %t9 = bitcast i8* getelementptr (i8, i8* bitcast ([9 x i8]* @g1 to i8*), i32 8) to <2 x i1>*
  store <2 x i1> %v11, <2 x i1>* %t9, align 1
  %v50 = zext i8 %v32 to i32
  %v51 = zext i1 %v49 to i32
  %v52 = add i32 %v50, %v51
  ret i32 %v52
}

define void @f(i8* %v0) {
  %v1 = getelementptr i8, i8* %v0, i32 0
  %t1 = bitcast i8* %v1 to i32*
  %v2 = load i32, i32* %t1, align 8
  %v3 = trunc i32 %v2 to i1
  %v4 = insertelement <2 x i1> zeroinitializer, i1 %v3, i32 0
  %v5 = getelementptr i8, i8* %v0, i32 8
  %t2 = bitcast i8* %v5 to i32*
  %v6 = load i32, i32* %t2, align 8
  %v7 = trunc i32 %v6 to i1
  %v8 = insertelement <2 x i1> %v4, i1 %v7, i32 1
  %v9 = getelementptr i8, i8* %v0, i32 16
  %t3 = bitcast i8* %v9 to i32*
  %v10 = load i32, i32* %t3, align 8
  %v11 = trunc i32 %v10 to i1
  %v12 = insertelement <2 x i1> zeroinitializer, i1 %v11, i32 0
  %v13 = getelementptr i8, i8* %v0, i32 24
  %t4 = bitcast i8* %v13 to i32*
  %v14 = load i32, i32* %t4, align 8
  %v15 = trunc i32 %v14 to i1
  %v16 = insertelement <2 x i1> %v12, i1 %v15, i32 1
  %v17 = getelementptr i8, i8* %v0, i32 32
  %t5 = bitcast i8* %v17 to i32*
  %v18 = load i32, i32* %t5, align 8
  %v19 = insertelement <2 x i32> zeroinitializer, i32 %v18, i32 0
  %v20 = getelementptr i8, i8* %v0, i32 40
  %t6 = bitcast i8* %v20 to i32*
  %v21 = load i32, i32* %t6, align 8
  %v22 = insertelement <2 x i32> %v19, i32 %v21, i32 1
  %v23 = getelementptr i8, i8* %v0, i32 48
  %t7 = bitcast i8* %v23 to i8**
  %v24 = load i8*, i8** %t7, align 8
  %v25 = getelementptr i8, i8* %v0, i32 56
  %t8 = bitcast i8* %v25 to i32*
  %v26 = load i32, i32* %t8, align 8
  %v27 = trunc i32 %v26 to i1
  %v28 = getelementptr i8, i8* %v0, i32 64
  %t9 = bitcast i8* %v28 to i32*
  %v29 = load i32, i32* %t9, align 8
  %v30 = trunc i32 %v29 to i1
  %v31 = call i32 @helper0(<2 x i1> %v8, <2 x i1> %v16, <2 x i32> %v22, i8* %v24, i1 %v27, i1 %v30)
  %v32 = getelementptr i8, i8* %v0, i32 72
  %t10 = bitcast i8* %v32 to i32*
  store i32 %v31, i32* %t10, align 8
  ret void
}
