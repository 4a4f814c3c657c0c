target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7em-unknown-none-eabihf"

define i32 @f(i3 signext %v0, i3 %v1, i3 %v2, i3 %v3) {
b0:
  %v4 = add i3 %v0, -2
  %v5 = icmp ult i3 %v4, -1
  %v6 = and i1 %v5, %v5
  %v7 = add i3 %v1, %v0
  %v8 = icmp sgt i3 %v7, -1
  %v9 = xor i1 %v8, true
  %v10 = icmp sle i3 -1, %v2
  %v11 = or i1 %v9, %v10
  %v12 = icmp sle i3 %v0, -1
  %v13 = xor i1 %v12, true
  %v14 = shl i3 %v7, 2
  %v15 = and i3 %v14, 0
  %v16 = icmp eq i3 %v15, 0
  %v17 = xor i1 %v16, true
  %v18 = or i1 %v13, %v17
  %v19 = xor i1 %v11, %v18
  %v20 = icmp ult i3 %v4, %v2
  %v21 = select i1 %v20, i3 %v4, i3 %v2
  %v22 = sub i3 %v21, %v4
  %v23 = and i3 %v14, 1
  %v24 = shl i3 -1, 1
  %v25 = add i3 %v24, -2
  %v26 = or i3 %v23, %v25
  %v27 = icmp sle i3 %v22, %v26
  %v28 = select i1 %v27, i3 -4, i3 0
  %v29 = add i3 %v26, %v28
  %v30 = xor i1 %v19, true
  %v31 = select i1 %v30, i3 -1, i3 %v29
  %v32 = select i1 %v30, i3 1, i3 %v29
  %v33 = trunc i3 %v32 to i1
  %v34 = add i3 %v3, %v21
  %v35 = select i1 %v33, i3 %v34, i3 %v3
  %v36 = trunc i3 %v35 to i2
  %v37 = zext i2 %v36 to i3
  %v38 = zext i2 1 to i3
  %v39 = mul i3 %v37, %v38
  %v40 = lshr i3 %v39, 1
  %v41 = icmp slt i3 %v40, 1
  %v42 = select i1 %v41, i3 %v40, i3 1
  %v43 = icmp slt i3 -2, %v40
  %v44 = icmp sge i3 -2, %v40
  %v45 = select i1 %v44, i3 -2, i3 %v42
  %v46 = icmp slt i3 %v45, 3
  %v47 = trunc i3 %v34 to i1
  %v48 = icmp sge i3 %v45, 3
  %v49 = select i1 %v48, i1 %v47, i1 %v43
  %v50 = select i1 %v46, i1 %v49, i1 %v46
  %v51 = zext i3 %v45 to i6
  %v52 = zext i3 -4 to i6
  %v53 = mul i6 %v52, %v51
  %v54 = trunc i6 %v53 to i3
  %v55 = shl i2 %v36, 1
  %v56 = lshr i2 %v36, 1
  %v57 = or i2 %v55, %v56
  %v58 = shl i2 %v57, 1
  %v59 = lshr i2 %v56, 1
  %v60 = xor i2 %v58, %v59
  %v61 = icmp eq i3 %v38, %v15
  %v62 = xor i1 %v61, true
  %v63 = select i1 %v62, i2 -1, i2 0
  %v64 = xor i2 %v60, %v63
  %v65 = and i2 %v64, 1
  %v66 = and i2 -2, %v36
  %v67 = or i2 %v65, %v66
  %v68 = icmp ne i2 %v67, %v67
  %v69 = zext i2 %v60 to i3
  %v70 = select i1 %v68, i3 %v69, i3 -3
  %v71 = icmp sle i3 %v54, %v70
  %v72 = icmp ule i3 %v54, -1
  %v73 = icmp ule i3 %v54, -1
  %v74 = or i1 %v73, %v72
  br i1 %v74, label %b2, label %b1
b1:
  %v75 = icmp slt i6 -4, %v53
  %v76 = select i1 %v75, i6 %v53, i6 -4
  %v77 = icmp ult i6 %v76, 3
  %v78 = select i1 %v77, i6 %v76, i6 3
  %v79 = trunc i6 %v78 to i3
  br label %b3
b2:
  %v80 = zext i2 %v36 to i3
  br label %b3
b3:
  %v81 = phi i3 [ %v79, %b1 ], [ %v80, %b2 ]
  %v82 = zext i1 %v6 to i32
  %v83 = zext i3 %v31 to i32
  %v84 = xor i32 %v82, %v83
  %v85 = zext i1 %v50 to i32
  %v86 = add i32 %v84, %v85
  %v87 = zext i1 %v71 to i32
  %v88 = add i32 %v86, %v87
  %v89 = sext i3 %v81 to i32
  %v90 = add i32 %v88, %v89
  ret i32 %v90
}
