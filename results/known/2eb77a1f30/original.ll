target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i64 @f(i64 %v0, i64 %v1, i64 %v2, i64 %v3) {
b0:
  %v4 = icmp uge i64 %v1, %v0
  %v5 = select i1 %v4, i64 8589934604, i64 12
  %v6 = shl i64 %v1, 24
  %v7 = lshr i64 -144115188075855873, 40
  %v8 = or i64 %v6, %v7
  %v9 = call i64 @llvm.fshr.i64(i64 %v8, i64 %v8, i64 24)
  %v10 = icmp slt i64 %v5, %v9
  %v11 = icmp sgt i64 %v6, %v8
  %v12 = and i1 %v10, %v11
  %v13 = icmp ne i64 %v2, %v1
  %v14 = and i1 %v12, %v13
  %v15 = shl i64 %v6, 29
  %v16 = and i64 %v15, -9223372036854775808
  %v17 = icmp eq i64 %v0, %v16
  %v18 = or i1 %v14, %v17
  br i1 %v18, label %b5, label %b1
b1:
  %v19 = icmp ugt i64 24, %v15
  br i1 %v19, label %b2, label %b2
b2:
  %v20 = phi i1 [ %v14, %b1 ], [ %v14, %b1 ]
  %v21 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %v0, i64 25)
  %v22 = extractvalue { i64, i1 } %v21, 0
  %v23 = extractvalue { i64, i1 } %v21, 1
  br label %b3
b3:
  %v24 = phi i64 [ 0, %b2 ], [ %v64, %b3 ]
  %v25 = phi i64 [ %v3, %b2 ], [ %v50, %b3 ]
  %v26 = phi i64 [ %v22, %b2 ], [ %v63, %b3 ]
  %v27 = and i64 %v25, 63
  %v28 = ashr i64 %v26, %v27
  %v29 = trunc i64 %v28 to i1
  %v30 = call { i1, i1 } @llvm.smul.with.overflow.i1(i1 %v23, i1 %v29)
  %v31 = extractvalue { i1, i1 } %v30, 0
  %v32 = extractvalue { i1, i1 } %v30, 1
  %v33 = and i64 -4294967300, %v28
  %v34 = sub i64 0, %v22
  %v35 = and i64 %v22, 63
  %v36 = shl i64 %v25, %v35
  %v37 = and i64 %v34, 63
  %v38 = lshr i64 %v25, %v37
  %v39 = or i64 %v38, %v36
  %v40 = sub i64 0, %v26
  %v41 = and i64 %v26, 63
  %v42 = shl i64 %v39, %v41
  %v43 = and i64 %v40, 63
  %v44 = lshr i64 %v39, %v43
  %v45 = or i64 %v42, %v44
  %v46 = lshr i64 %v45, 32
  %v47 = or i64 %v46, 7
  %v48 = icmp ne i64 0, %v47
  %v49 = or i64 %v33, 4294967300
  %v50 = select i1 %v48, i64 %v33, i64 %v49
  %v51 = and i64 %v27, -4294967299
  %v52 = and i64 25, %v51
  %v53 = icmp eq i64 24, %v52
  %v54 = or i64 %v51, 4294967298
  %v55 = select i1 %v53, i64 %v51, i64 %v54
  %v56 = and i64 %v55, 71777214294589695
  %v57 = shl i64 %v56, 8
  %v58 = lshr i64 %v55, 8
  %v59 = and i64 %v58, 71777214294589695
  %v60 = or i64 %v57, %v59
  %v61 = ashr i64 %v60, 8
  %v62 = lshr i64 %v61, 53
  %v63 = xor i64 4294967297, %v62
  %v64 = add i64 %v24, 1
  %v65 = icmp ult i64 %v64, 2
  br i1 %v65, label %b3, label %b4
b4:
  %v66 = zext i1 %v20 to i64
  %v67 = sext i1 %v31 to i64
  %v68 = sub i64 %v66, %v67
  %v69 = zext i1 %v32 to i64
  %v70 = xor i64 %v68, %v69
  %v71 = add i64 %v70, %v50
  %v72 = sub i64 %v71, %v63
  %v73 = sub i64 0, %v28
  %v74 = and i64 %v28, 63
  %v75 = shl i64 %v72, %v74
  %v76 = and i64 %v73, 63
  %v77 = lshr i64 %v72, %v76
  %v78 = or i64 %v75, %v77
  %v79 = icmp ult i64 %v62, 25
  %v80 = zext i1 %v79 to i64
  %v81 = sub i64 %v0, 1125899906840576
  %v82 = add i64 %v80, %v81
  br label %b8
b5:
  %v83 = add i64 %v7, %v6
  %v84 = icmp eq i64 %v83, %v7
  %v85 = select i1 %v84, i64 %v83, i64 -1
  %v86 = call i64 @llvm.fshr.i64(i64 %v85, i64 %v85, i64 562949953421312)
  %v87 = and i64 %v86, 1
  %v88 = add i64 %v87, 1
  %v89 = lshr i64 %v88, 1
  %v90 = trunc i64 %v89 to i32
  %v91 = zext i32 %v90 to i64
  br label %b6
b6:
  %v92 = phi i64 [ %v88, %b5 ], [ %v114, %b6 ]
  %v93 = phi i64 [ %v91, %b5 ], [ %v113, %b6 ]
  %v94 = ashr i64 %v85, 63
  %v95 = and i64 %v94, -2147483648
  %v96 = call i64 @llvm.abs.i64(i64 %v95, i1 false)
  %v97 = lshr i64 %v96, 4
  %v98 = lshr i64 %v96, 61
  %v99 = add i64 %v97, %v98
  %v100 = sub i64 %v15, %v99
  %v101 = icmp uge i64 %v100, 0
  %v102 = select i1 %v101, i64 236, i64 %v100
  %v103 = lshr i64 %v98, 33
  %v104 = and i64 %v103, 287104476244869120
  %v105 = sub i64 0, %v104
  %v106 = and i64 %v104, 63
  %v107 = shl i64 %v99, %v106
  %v108 = and i64 %v105, 63
  %v109 = lshr i64 %v102, %v108
  %v110 = or i64 %v107, %v109
  %v111 = sub i64 %v110, -9223372036854775807
  %v112 = icmp ne i64 %v111, 0
  %v113 = select i1 %v112, i64 -9223372036854775807, i64 %v111
  %v114 = add i64 %v92, -1
  %v115 = icmp ugt i64 %v114, 0
  br i1 %v115, label %b6, label %b7
b7:
  %v116 = xor i64 %v93, %v113
  %v117 = select i1 %v115, i64 %v103, i64 -9223372028264841216
  %v118 = or i64 %v117, 2073
  %v119 = icmp eq i64 %v118, 0
  %v120 = select i1 %v119, i64 -2199023255536, i64 -2199023255552
  br label %b8
b8:
  %v121 = phi i64 [ %v72, %b4 ], [ %v116, %b7 ]
  %v122 = phi i64 [ %v78, %b4 ], [ %v120, %b7 ]
  %v123 = phi i64 [ %v82, %b4 ], [ %v116, %b7 ]
  %v124 = sub i64 %v121, %v122
  %v125 = xor i64 %v124, %v123
  ret i64 %v125
}

declare i64 @llvm.abs.i64(i64, i1)
declare i64 @llvm.fshr.i64(i64, i64, i64)
declare { i1, i1 } @llvm.smul.with.overflow.i1(i1, i1)
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
