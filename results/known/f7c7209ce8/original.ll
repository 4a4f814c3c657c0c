target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

define i32 @f(i32 %v0, i4 %v1, i4 %v2, i4 signext %v3) "frame-pointer"="all" {
  %v4 = and i32 %v0, 1
  %v5 = icmp eq i32 %v4, 1
  %v6 = call { i4, i1 } @llvm.ssub.with.overflow.i4(i4 %v1, i4 %v2)
  %v7 = extractvalue { i4, i1 } %v6, 0
  %v8 = extractvalue { i4, i1 } %v6, 1
  %v9 = or i1 %v8, %v5
  %v10 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %v4, i32 536870911)
  %v11 = extractvalue { i32, i1 } %v10, 0
  %v12 = extractvalue { i32, i1 } %v10, 1
  %v13 = or i1 %v12, %v12
  %v14 = icmp ugt i4 %v7, %v3
  %v15 = or i1 %v14, %v13
  %v16 = xor i1 %v15, true
  %v17 = select i1 %v16, i1 true, i1 %v16
  %v18 = trunc i32 %v4 to i1
  %v19 = select i1 %v17, i1 true, i1 %v18
  %v20 = and i1 %v19, %v9
  %v21 = select i1 %v20, i4 7, i4 0
  %v22 = xor i4 %v3, %v21
  %v23 = add i4 %v7, %v22
  %v24 = xor i4 %v23, %v7
  %v25 = add i4 %v24, %v23
  %v26 = xor i4 %v25, %v24
  %v27 = add i4 %v26, %v25
  %v28 = xor i4 %v27, %v26
  %v29 = add i4 %v28, %v27
  %v30 = xor i4 %v29, %v28
  %v31 = add i4 %v30, %v29
  %v32 = xor i4 %v31, %v30
  %v33 = add i4 %v32, %v31
  %v34 = xor i4 %v33, %v32
  %v35 = add i4 %v34, %v33
  %v36 = add i4 %v35, %v34
  %v37 = add i4 %v36, %v33
  %v38 = xor i4 %v37, %v32
  %v39 = xor i4 %v38, %v31
  %v40 = add i4 %v39, %v30
  %v41 = add i4 %v40, %v29
  %v42 = xor i4 %v41, %v28
  %v43 = xor i4 %v42, %v27
  %v44 = add i4 %v43, %v26
  %v45 = add i4 %v44, %v25
  %v46 = xor i4 %v45, %v24
  %v47 = xor i4 %v46, %v23
  %v48 = sub i32 %v4, %v11
  %v49 = sub i32 %v11, %v4
  %v50 = icmp ugt i32 %v11, %v4
  %v51 = select i1 %v50, i32 %v49, i32 %v48
  %v52 = sext i4 %v27 to i32
  %v53 = sub i32 %v52, 8
  %v54 = sub i32 8, %v52
  %v55 = icmp ult i32 %v52, 8
  %v56 = select i1 %v55, i32 %v53, i32 %v54
  %v57 = zext i4 %v47 to i32
  %v58 = add i32 %v57, %v51
  %v59 = sub i32 %v58, %v56
  ret i32 %v59
}

declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32)
declare { i4, i1 } @llvm.ssub.with.overflow.i4(i4, i4)
