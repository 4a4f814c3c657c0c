target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

@g0 = global [32 x i8] zeroinitializer, align 8
@g1 = global [16 x i8] zeroinitializer, align 8

define i64 @f(i64 %v0, i64 %v1, i64 %v2, i64 %v3, i64 %v4, i64 %v5) {
b0:
  %v6 = and i64 %v0, 1
  %v7 = icmp eq i64 0, %v6
  %v8 = ptrtoint ptr @g0 to i32
  br i1 %v7, label %b2, label %b3
b1:
  %v9 = phi i64 [ 0, %b3 ], [ %v27, %b1 ]
  %v10 = phi i64 [ 60518043424850135, %b3 ], [ %v1, %b1 ]
  %v11 = phi ptr [ @g0, %b3 ], [ %v13, %b1 ]
  %v12 = load i16, ptr %v11, align 2
  %v13 = getelementptr i8, ptr %v11, i32 2
  %v14 = icmp ule i64 %v9, 60518043424850135
  %v15 = ptrtoint ptr %v11 to i32
  %v16 = getelementptr i8, ptr %v11, i32 1
  %v17 = ptrtoint ptr %v16 to i32
  %v18 = sub i32 %v17, %v15
  %v19 = zext i32 %v18 to i64
  %v20 = icmp slt i64 %v19, 32767
  %v21 = select i1 %v20, i64 %v19, i64 32767
  %v22 = call i64 @llvm.smax.i64(i64 %v21, i64 -32768)
  %v23 = icmp eq i64 %v22, 60518043424850135
  %v24 = xor i1 %v14, %v23
  %v25 = select i1 %v24, i64 8, i64 -8
  %v26 = and i64 %v10, %v1
  %v27 = add i64 %v9, 2
  %v28 = icmp slt i64 %v27, 4
  br i1 %v28, label %b1, label %b4
b2:
  %v29 = phi i32 [ 9, %b0 ], [ %v65, %b4 ]
  %v30 = phi i32 [ %v8, %b0 ], [ %v66, %b4 ]
  %v31 = inttoptr i32 %v30 to ptr
  %v32 = load i32, ptr %v31, align 4
  %v33 = add i32 %v32, 257
  store i32 %v33, ptr %v31, align 4
  %v34 = add i64 %v6, 1
  %v35 = icmp ult i64 %v34, 2
  %v36 = select i1 %v35, i64 1, i64 %v6
  %v37 = sdiv i64 %v6, %v36
  %v38 = sdiv i64 %v37, 1265870680819520
  %v39 = or i64 %v38, 1
  %v40 = udiv i64 -1, %v39
  %v41 = xor i64 %v2, %v40
  %v42 = or i64 %v2, %v41
  %v43 = sub i64 %v42, 2147483649
  %v44 = icmp eq i64 %v3, %v43
  %v45 = select i1 %v44, i64 %v43, i64 1
  %v46 = and i64 -2147483650, %v6
  %v47 = and i64 %v46, 63
  %v48 = ashr i64 -2147483650, %v47
  %v49 = getelementptr i8, ptr @g0, i32 16
  store i32 1048575, ptr %v49, align 8
  %v50 = trunc i64 %v48 to i32
  %v51 = xor i32 -2147483648, %v50
  %v52 = ashr i32 %v51, 2
  %v53 = and i32 %v29, 31
  %v54 = lshr i32 %v52, %v53
  %v55 = and i64 %v48, 63
  %v56 = lshr i64 145, %v55
  %v57 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %v56, i64 %v5)
  %v58 = extractvalue { i64, i1 } %v57, 0
  %v59 = extractvalue { i64, i1 } %v57, 1
  %v60 = zext i32 %v54 to i64
  %v61 = xor i64 %v45, %v60
  %v62 = xor i64 %v61, %v58
  %v63 = sext i1 %v59 to i64
  %v64 = add i64 %v62, %v63
  ret i64 %v64
b3:
  br label %b1
b4:
  store i16 %v12, ptr @g1, align 2
  store i64 %v25, ptr getelementptr (i8, ptr @g1, i32 8), align 8
  %v65 = trunc i64 %v26 to i32
  %v66 = ptrtoint ptr @g0 to i32
  %v67 = inttoptr i32 %v66 to ptr
  %v68 = load i32, ptr %v67, align 4
  %v69 = add i32 %v68, 257
  store i32 %v69, ptr %v67, align 4
  br label %b2
}

declare i64 @llvm.smax.i64(i64, i64)
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
