target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv5te-unknown-none-eabi"

define i64 @f(i64 %v0, i64 %v1, i32 %v2, i64 %v3, i64 %v4, i64 %v5, i64 %v6, i64 %v7, i64 %v8, i64 %v9, i64 %v10, i64 %v11) optsize {
b0:
  %v12 = mul i64 %v1, %v0
  %v13 = mul i64 %v0, %v12
  %v14 = icmp eq i64 %v13, 1
  %v15 = select i1 %v14, i64 %v12, i64 %v13
  %v16 = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %v15, i64 2047)
  %v17 = extractvalue { i64, i1 } %v16, 0
  %v18 = extractvalue { i64, i1 } %v16, 1
  %v19 = add i64 %v0, %v17
  %v20 = icmp eq i64 %v0, -1
  %v21 = select i1 %v20, i64 -1, i64 %v19
  %v22 = or i64 %v19, 67555025218437360
  %v23 = or i64 %v19, 67572617404481776
  %v24 = sub i64 %v22, %v23
  %v25 = and i64 %v24, 63
  %v26 = lshr i64 %v21, %v25
  %v27 = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %v0, i64 %v26)
  %v28 = extractvalue { i64, i1 } %v27, 0
  %v29 = extractvalue { i64, i1 } %v27, 1
  %v30 = icmp eq i64 -1, %v0
  %v31 = select i1 %v30, i64 -1, i64 %v28
  %v32 = icmp sgt i64 %v31, %v21
  %v33 = trunc i64 %v3 to i1
  %v34 = icmp ule i64 %v17, 281337537757184
  %v35 = and i1 %v33, %v34
  %v36 = xor i1 %v35, true
  %v37 = or i64 12767, %v31
  %v38 = icmp ne i64 %v31, 0
  %v39 = select i1 %v38, i64 %v37, i64 12767
  %v40 = icmp sgt i64 %v39, 1
  %v41 = sub i64 %v26, 4611686568183201792
  %v42 = icmp uge i64 %v37, 4611686568183201792
  %v43 = select i1 %v42, i64 %v41, i64 0
  %v44 = icmp sgt i64 %v43, -2625231536339662220
  %v45 = call { i64, i1 } @llvm.usub.with.overflow.i64(i64 %v0, i64 -4611686018427387905)
  %v46 = extractvalue { i64, i1 } %v45, 0
  %v47 = extractvalue { i64, i1 } %v45, 1
  %v48 = or i1 %v44, %v47
  %v49 = xor i1 %v48, true
  %v50 = or i1 %v40, %v49
  %v51 = xor i1 %v50, true
  %v52 = select i1 %v36, i1 %v51, i1 true
  %v53 = select i1 %v32, i1 true, i1 %v52
  %v54 = zext i32 %v2 to i64
  %v55 = sext i32 0 to i64
  %v56 = mul i64 %v55, %v55
  %v57 = add i64 2, %v56
  %v58 = icmp slt i64 %v57, 2147483646
  %v59 = select i1 %v58, i64 %v57, i64 2147483647
  %v60 = icmp sge i64 %v59, -2147483647
  %v61 = select i1 %v60, i64 %v59, i64 -2147483648
  %v62 = icmp sge i64 -9223372036854775808, %v61
  %v63 = xor i1 %v62, true
  %v64 = sub i1 %v53, %v63
  br i1 %v64, label %b1, label %b2
b1:
  %v65 = and i64 %v54, 32
  %v66 = icmp sgt i64 %v65, 0
  br i1 %v66, label %b3, label %b2
b2:
  %v67 = trunc i64 %v4 to i1
  br label %b3
b3:
  %v68 = phi i1 [ true, %b1 ], [ %v67, %b2 ]
  %v69 = shl i64 %v46, 2
  %v70 = and i64 -9223372036854775807, %v69
  %v71 = ashr i64 %v70, 2
  %v72 = or i64 -1, %v71
  %v73 = and i64 %v72, 9223372036854775804
  %v74 = ashr i64 %v73, 31
  %v75 = add i64 %v74, 8
  %v76 = icmp ne i64 %v75, %v5
  %v77 = or i64 %v73, -9223372036854775804
  %v78 = select i1 %v76, i64 %v77, i64 %v73
  %v79 = and i64 %v75, 0
  %v80 = and i64 %v78, %v79
  %v81 = icmp eq i64 %v78, %v6
  %v82 = select i1 %v81, i64 1, i64 %v80
  %v83 = shl i64 %v69, 57
  %v84 = shl i64 %v83, 56
  %v85 = and i64 %v74, 8646911284551352318
  %v86 = ashr i64 %v85, 32
  %v87 = and i64 %v86, -9223372036854775808
  %v88 = icmp eq i64 %v87, %v7
  %v89 = xor i64 -8646911284551352320, %v85
  %v90 = select i1 %v88, i64 %v89, i64 %v85
  %v91 = trunc i64 %v8 to i1
  %v92 = add i64 %v90, 79
  %v93 = icmp ult i64 %v92, %v9
  %v94 = icmp uge i64 %v84, %v71
  %v95 = and i1 %v93, %v94
  %v96 = or i1 %v91, %v95
  %v97 = or i1 %v96, %v68
  br i1 %v97, label %b5, label %b4
b4:
  %v98 = trunc i64 %v82 to i32
  %v99 = call i32 @llvm.ssub.sat.i32(i32 %v98, i32 -1)
  %v100 = call i32 @llvm.ssub.sat.i32(i32 %v99, i32 -7)
  %v101 = call i64 @ext0(i64 %v87, i32 %v100)
  br label %b5
b5:
  %v102 = phi i64 [ %v57, %b3 ], [ %v101, %b4 ]
  %v103 = sub i64 %v102, %v92
  %v104 = icmp ult i64 %v102, %v10
  %v105 = select i1 %v104, i64 0, i64 %v103
  %v106 = and i64 %v105, -18014398509482241
  %v107 = xor i64 %v89, %v106
  %v108 = shl i64 %v107, 2
  %v109 = lshr i64 %v108, 2
  %v110 = and i64 %v109, 16777216
  %v111 = icmp ne i64 %v110, %v11
  %v112 = or i64 %v106, 18014398509482240
  %v113 = select i1 %v111, i64 %v112, i64 %v112
  %v114 = icmp sgt i64 %v113, %v1
  %v115 = xor i1 %v114, true
  %v116 = select i1 %v115, i64 79, i64 %v113
  %v117 = and i64 %v113, 63
  %v118 = shl i64 %v113, %v117
  %v119 = add i64 -1, %v118
  %v120 = add i64 %v116, %v119
  %v121 = call i64 @llvm.ssub.sat.i64(i64 %v120, i64 %v118)
  %v122 = icmp ult i64 %v121, %v8
  br i1 %v122, label %b6, label %b7
b6:
  %v123 = icmp slt i64 %v10, %v86
  br i1 %v123, label %b8, label %b7
b7:
  %v124 = and i64 %v74, %v92
  br label %b8
b8:
  %v125 = phi i64 [ %v85, %b6 ], [ %v124, %b7 ]
  call void @ext1(i1 %v18)
  tail call void @ext2(i1 %v29)
  ret i64 %v125
}

declare i64 @ext0(i64, i32)
declare void @ext1(i1)
declare void @ext2(i1)
declare i32 @llvm.ssub.sat.i32(i32, i32)
declare i64 @llvm.ssub.sat.i64(i64, i64)
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64)
declare { i64, i1 } @llvm.usub.with.overflow.i64(i64, i64)
