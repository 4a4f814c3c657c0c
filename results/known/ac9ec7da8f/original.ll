target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @f(i2 signext %v0, i2 %v1, i2 zeroext %v2, i2 %v3, i2 %v4, i2 %v5) optsize {
b0:
  %v6 = and i2 %v0, 0
  %v7 = and i2 -1, -1
  %v8 = shl i2 %v7, 0
  %v9 = or i2 %v6, %v8
  %v10 = and i2 %v9, 1
  %v11 = and i2 -1, -2
  %v12 = shl i2 %v11, 0
  %v13 = or i2 %v12, %v10
  %v14 = sub i2 %v13, %v3
  %v15 = call { i2, i1 } @llvm.smul.with.overflow.i2(i2 %v14, i2 %v12)
  %v16 = extractvalue { i2, i1 } %v15, 0
  %v17 = extractvalue { i2, i1 } %v15, 1
  %v18 = xor i1 %v17, true
  %v19 = xor i2 %v16, 0
  %v20 = icmp sge i2 %v19, %v4
  %v21 = select i1 %v18, i1 true, i1 %v20
  %v22 = xor i1 %v21, true
  br i1 %v22, label %b2, label %b1
b1:
  br label %b2
b2:
  %v23 = phi i2 [ 1, %b0 ], [ -1, %b1 ]
  %v24 = phi i2 [ 1, %b0 ], [ -2, %b1 ]
  %v25 = phi i2 [ 0, %b0 ], [ 1, %b1 ]
  %v26 = mul i2 1, %v1
  %v27 = ashr i2 %v26, 1
  %v28 = icmp uge i2 %v25, %v27
  %v29 = select i1 %v28, i2 %v25, i2 %v27
  switch i2 %v29, label %b4 [
    i2 0, label %b3
  ]
b3:
  %v30 = icmp ugt i2 %v24, %v23
  %v31 = and i1 %v30, %v28
  %v32 = select i1 %v31, i2 1, i2 0
  %v33 = xor i2 %v32, %v5
  %v34 = trunc i2 %v33 to i1
  br label %b4
b4:
  %v35 = phi i1 [ false, %b2 ], [ %v34, %b3 ]
  %v36 = call { i2, i1 } @llvm.usub.with.overflow.i2(i2 %v2, i2 %v24)
  %v37 = extractvalue { i2, i1 } %v36, 0
  %v38 = extractvalue { i2, i1 } %v36, 1
  %v39 = zext i1 %v38 to i2
  %v40 = sub i2 %v19, -1
  %v41 = sub i2 %v40, %v39
  %v42 = call i2 @llvm.smin.i2(i2 %v41, i2 %v37)
  %v43 = trunc i2 %v42 to i1
  br i1 %v43, label %b6, label %b5
b5:
  br label %b7
b6:
  br label %b7
b7:
  %v44 = phi i2 [ -2, %b5 ], [ %v24, %b6 ]
  %v45 = sext i1 %v35 to i32
  %v46 = zext i2 %v44 to i32
  %v47 = xor i32 %v45, %v46
  ret i32 %v47
}

declare i2 @llvm.smin.i2(i2, i2)
declare { i2, i1 } @llvm.smul.with.overflow.i2(i2, i2)
declare { i2, i1 } @llvm.usub.with.overflow.i2(i2, i2)
