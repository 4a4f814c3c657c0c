target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define i64 @f(i32 %v0, i64 %v1, double %v2, double %v3, i32 %v4, double %v5, double %v6, i32 %v7, double %v8, double %v9, double %v10, float %v11) {
b0:
  %v12 = sext i32 %v0 to i64
  %v13 = sext i32 %v0 to i64
  %v14 = add i64 %v12, %v13
  %v15 = sub i64 %v1, %v14
  %v16 = ashr i64 %v15, 33
  %v17 = trunc i64 %v16 to i32
  %v18 = or i32 %v17, 15
  %v19 = trunc i64 %v16 to i32
  %v20 = icmp sle i32 %v18, %v19
  %v21 = icmp sge i32 %v4, %v19
  %v22 = or i1 %v20, %v21
  br i1 %v22, label %b1, label %b2
b1:
  %v23 = call i1 @llvm.smax.i1(i1 %v22, i1 true)
  %v24 = call i1 @llvm.smax.i1(i1 %v23, i1 true)
  %v25 = fadd double -128.0, %v3
  %v26 = fcmp ole double %v9, %v25
  %v27 = select i1 %v26, double 0x7FF0000000000000, double %v25
  %v28 = fcmp uno double %v10, %v27
  %v29 = select i1 %v28, double %v27, double 0x40FC86B0A0000000
  %v30 = fcmp oge double %v29, %v6
  %v31 = sitofp i1 %v24 to float
  %v32 = fpext float %v31 to double
  %v33 = fmul double %v27, 0xC06B00E820000000
  %v34 = fadd double %v33, %v32
  %v35 = fmul double 0.0, %v34
  %v36 = fneg nnan double %v35
  %v37 = fsub double %v36, %v29
  %v38 = fmul double %v3, %v37
  %v39 = fsub double -8388608.0, %v38
  %v40 = fadd float -1.0, %v31
  %v41 = fadd float %v40, %v40
  %v42 = fsub float %v40, %v41
  br i1 %v30, label %b6, label %b2
b2:
  %v43 = and i32 %v19, 64
  %v44 = icmp eq i32 %v43, 0
  %v45 = fptosi double %v3 to i32
  %v46 = fcmp oge double %v3, 0xC1E0000000000000
  %v47 = fcmp olt double %v3, 0x41E0000000000000
  %v48 = and i1 %v46, %v47
  %v49 = select i1 %v48, i32 %v45, i32 249
  %v50 = add i32 %v49, -1
  %v51 = icmp slt i32 %v50, 1
  %v52 = fptosi double %v3 to i32
  %v53 = fcmp oge double %v3, 0xC1E0000000000000
  %v54 = fcmp olt double %v3, 0x41E0000000000000
  %v55 = and i1 %v53, %v54
  %v56 = select i1 %v55, i32 %v52, i32 884736
  %v57 = icmp sle i32 %v19, -1
  %v58 = sext i1 %v57 to i32
  %v59 = add i32 %v56, %v58
  %v60 = icmp slt i32 %v59, 1
  %v61 = or i1 %v51, %v60
  %v62 = and i1 %v44, %v61
  br i1 %v62, label %b4, label %b3
b3:
  %v63 = sitofp i32 %v49 to double
  %v64 = fcmp ugt double %v3, 0.0
  %v65 = fsub nnan double -0.0, %v3
  %v66 = select i1 %v64, double %v3, double %v65
  %v67 = fcmp uno double %v66, %v63
  %v68 = sext i1 %v67 to i32
  %v69 = xor i32 884736, %v68
  %v70 = trunc i32 %v69 to i1
  br label %b5
b4:
  %v71 = uitofp i32 %v17 to float
  %v72 = fmul float %v71, 0.0
  %v73 = fmul float %v72, %v72
  %v74 = fcmp olt float %v73, %v11
  %v75 = select i1 %v74, i32 %v19, i32 %v43
  %v76 = icmp sle i32 %v7, %v75
  %v77 = select i1 %v76, i32 %v75, i32 -884737
  %v78 = sub nuw nsw i32 %v50, %v77
  %v79 = sub nuw nsw i32 %v78, %v75
  %v80 = sub nuw i32 %v75, %v79
  %v81 = icmp sgt i32 %v80, %v80
  %v82 = zext i1 %v81 to i32
  %v83 = trunc i32 %v82 to i1
  br label %b5
b5:
  %v84 = phi i1 [ %v70, %b3 ], [ %v83, %b4 ]
  %v85 = sitofp i1 %v84 to float
  %v86 = bitcast float %v85 to i32
  %v87 = zext i32 %v86 to i64
  ret i64 %v87
b6:
  %v88 = phi float [ %v31, %b1 ]
  %v89 = phi double [ %v39, %b1 ]
  %v90 = phi float [ %v42, %b1 ]
  %v91 = icmp sle i32 %v19, -557057
  %v92 = select i1 %v91, i32 %v19, i32 -352326912
  %v93 = icmp ule i32 %v92, %v19
  %v94 = zext i1 %v93 to i32
  %v95 = add nsw i32 30, %v94
  %v96 = add i32 -1, %v95
  %v97 = icmp uge i32 %v96, %v7
  %v98 = select i1 %v97, double 0.0, double 0x4082700540000000
  %v99 = call i32 @llvm.smin.i32(i32 %v96, i32 %v18)
  %v100 = fmul double %v98, 0.0
  %v101 = fsub double %v100, 1.0
  %v102 = fpext float %v90 to double
  %v103 = fsub double %v102, %v8
  %v104 = fadd double %v101, %v3
  %v105 = fcmp one double %v104, %v103
  %v106 = select i1 %v105, i32 %v17, i32 33552384
  %v107 = icmp slt i32 %v99, %v106
  %v108 = fptrunc double %v89 to float
  %v109 = select i1 %v107, float %v108, float 1.0
  %v110 = icmp ugt i32 %v0, %v7
  br i1 %v110, label %b8, label %b7
b7:
  br label %b8
b8:
  %v111 = phi i1 [ false, %b6 ], [ %v91, %b7 ]
  %v112 = bitcast double %v2 to i64
  %v113 = fcmp uno float %v88, %v88
  %v114 = select i1 %v113, float -77.0, float %v88
  %v115 = bitcast float %v114 to i32
  %v116 = zext i32 %v115 to i64
  %v117 = sub i64 %v112, %v116
  %v118 = fcmp uno float %v109, %v109
  %v119 = select i1 %v118, float -77.0, float %v109
  %v120 = bitcast float %v119 to i32
  %v121 = sext i32 %v120 to i64
  %v122 = xor i64 %v117, %v121
  %v123 = zext i1 %v111 to i64
  %v124 = sub i64 %v122, %v123
  ret i64 %v124
}

declare i1 @llvm.smax.i1(i1, i1)
declare i32 @llvm.smin.i32(i32, i32)
