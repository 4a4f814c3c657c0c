; RUN: llc -mtriple=thumbv7a-linux-gnueabihf -mattr=+neon -O2 < %s
;
; compiler-crash in llc-22 -O2, still wrong in 22
; the compiler: expected an object file, got ended with signal: 6 (SIGABRT)

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7a-unknown-linux-gnueabihf"

define <16 x i4> @helper0(<16 x i4> %v0) noinline {
  %v1 = shufflevector <16 x i4> %v0, <16 x i4> zeroinitializer, <16 x i32> <i32 0, i32 16, i32 1, i32 17, i32 2, i32 18, i32 3, i32 19, i32 4, i32 20, i32 5, i32 21, i32 6, i32 22, i32 7, i32 23>
  ret <16 x i4> %v1
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load i32, ptr %v1, align 8
  %v3 = trunc i32 %v2 to i4
  %v4 = insertelement <16 x i4> zeroinitializer, i4 %v3, i32 0
  %v5 = getelementptr i8, ptr %v0, i32 8
  %v6 = load i32, ptr %v5, align 8
  %v7 = trunc i32 %v6 to i4
  %v8 = insertelement <16 x i4> %v4, i4 %v7, i32 1
  %v9 = getelementptr i8, ptr %v0, i32 16
  %v10 = load i32, ptr %v9, align 8
  %v11 = trunc i32 %v10 to i4
  %v12 = insertelement <16 x i4> %v8, i4 %v11, i32 2
  %v13 = getelementptr i8, ptr %v0, i32 24
  %v14 = load i32, ptr %v13, align 8
  %v15 = trunc i32 %v14 to i4
  %v16 = insertelement <16 x i4> %v12, i4 %v15, i32 3
  %v17 = getelementptr i8, ptr %v0, i32 32
  %v18 = load i32, ptr %v17, align 8
  %v19 = trunc i32 %v18 to i4
  %v20 = insertelement <16 x i4> %v16, i4 %v19, i32 4
  %v21 = getelementptr i8, ptr %v0, i32 40
  %v22 = load i32, ptr %v21, align 8
  %v23 = trunc i32 %v22 to i4
  %v24 = insertelement <16 x i4> %v20, i4 %v23, i32 5
  %v25 = getelementptr i8, ptr %v0, i32 48
  %v26 = load i32, ptr %v25, align 8
  %v27 = trunc i32 %v26 to i4
  %v28 = insertelement <16 x i4> %v24, i4 %v27, i32 6
  %v29 = getelementptr i8, ptr %v0, i32 56
  %v30 = load i32, ptr %v29, align 8
  %v31 = trunc i32 %v30 to i4
  %v32 = insertelement <16 x i4> %v28, i4 %v31, i32 7
  %v33 = getelementptr i8, ptr %v0, i32 64
  %v34 = load i32, ptr %v33, align 8
  %v35 = trunc i32 %v34 to i4
  %v36 = insertelement <16 x i4> %v32, i4 %v35, i32 8
  %v37 = getelementptr i8, ptr %v0, i32 72
  %v38 = load i32, ptr %v37, align 8
  %v39 = trunc i32 %v38 to i4
  %v40 = insertelement <16 x i4> %v36, i4 %v39, i32 9
  %v41 = getelementptr i8, ptr %v0, i32 80
  %v42 = load i32, ptr %v41, align 8
  %v43 = trunc i32 %v42 to i4
  %v44 = insertelement <16 x i4> %v40, i4 %v43, i32 10
  %v45 = getelementptr i8, ptr %v0, i32 88
  %v46 = load i32, ptr %v45, align 8
  %v47 = trunc i32 %v46 to i4
  %v48 = insertelement <16 x i4> %v44, i4 %v47, i32 11
  %v49 = getelementptr i8, ptr %v0, i32 96
  %v50 = load i32, ptr %v49, align 8
  %v51 = trunc i32 %v50 to i4
  %v52 = insertelement <16 x i4> %v48, i4 %v51, i32 12
  %v53 = getelementptr i8, ptr %v0, i32 104
  %v54 = load i32, ptr %v53, align 8
  %v55 = trunc i32 %v54 to i4
  %v56 = insertelement <16 x i4> %v52, i4 %v55, i32 13
  %v57 = getelementptr i8, ptr %v0, i32 112
  %v58 = load i32, ptr %v57, align 8
  %v59 = trunc i32 %v58 to i4
  %v60 = insertelement <16 x i4> %v56, i4 %v59, i32 14
  %v61 = getelementptr i8, ptr %v0, i32 120
  %v62 = load i32, ptr %v61, align 8
  %v63 = trunc i32 %v62 to i4
  %v64 = insertelement <16 x i4> %v60, i4 %v63, i32 15
  %v65 = call <16 x i4> @helper0(<16 x i4> %v64)
  %v66 = extractelement <16 x i4> %v65, i32 0
  %v67 = zext i4 %v66 to i32
  %v68 = getelementptr i8, ptr %v0, i32 128
  store i32 %v67, ptr %v68, align 8
  %v69 = extractelement <16 x i4> %v65, i32 1
  %v70 = zext i4 %v69 to i32
  %v71 = getelementptr i8, ptr %v0, i32 136
  store i32 %v70, ptr %v71, align 8
  %v72 = extractelement <16 x i4> %v65, i32 2
  %v73 = zext i4 %v72 to i32
  %v74 = getelementptr i8, ptr %v0, i32 144
  store i32 %v73, ptr %v74, align 8
  %v75 = extractelement <16 x i4> %v65, i32 3
  %v76 = zext i4 %v75 to i32
  %v77 = getelementptr i8, ptr %v0, i32 152
  store i32 %v76, ptr %v77, align 8
  %v78 = extractelement <16 x i4> %v65, i32 4
  %v79 = zext i4 %v78 to i32
  %v80 = getelementptr i8, ptr %v0, i32 160
  store i32 %v79, ptr %v80, align 8
  %v81 = extractelement <16 x i4> %v65, i32 5
  %v82 = zext i4 %v81 to i32
  %v83 = getelementptr i8, ptr %v0, i32 168
  store i32 %v82, ptr %v83, align 8
  %v84 = extractelement <16 x i4> %v65, i32 6
  %v85 = zext i4 %v84 to i32
  %v86 = getelementptr i8, ptr %v0, i32 176
  store i32 %v85, ptr %v86, align 8
  %v87 = extractelement <16 x i4> %v65, i32 7
  %v88 = zext i4 %v87 to i32
  %v89 = getelementptr i8, ptr %v0, i32 184
  store i32 %v88, ptr %v89, align 8
  %v90 = extractelement <16 x i4> %v65, i32 8
  %v91 = zext i4 %v90 to i32
  %v92 = getelementptr i8, ptr %v0, i32 192
  store i32 %v91, ptr %v92, align 8
  %v93 = extractelement <16 x i4> %v65, i32 9
  %v94 = zext i4 %v93 to i32
  %v95 = getelementptr i8, ptr %v0, i32 200
  store i32 %v94, ptr %v95, align 8
  %v96 = extractelement <16 x i4> %v65, i32 10
  %v97 = zext i4 %v96 to i32
  %v98 = getelementptr i8, ptr %v0, i32 208
  store i32 %v97, ptr %v98, align 8
  %v99 = extractelement <16 x i4> %v65, i32 11
  %v100 = zext i4 %v99 to i32
  %v101 = getelementptr i8, ptr %v0, i32 216
  store i32 %v100, ptr %v101, align 8
  %v102 = extractelement <16 x i4> %v65, i32 12
  %v103 = zext i4 %v102 to i32
  %v104 = getelementptr i8, ptr %v0, i32 224
  store i32 %v103, ptr %v104, align 8
  %v105 = extractelement <16 x i4> %v65, i32 13
  %v106 = zext i4 %v105 to i32
  %v107 = getelementptr i8, ptr %v0, i32 232
  store i32 %v106, ptr %v107, align 8
  %v108 = extractelement <16 x i4> %v65, i32 14
  %v109 = zext i4 %v108 to i32
  %v110 = getelementptr i8, ptr %v0, i32 240
  store i32 %v109, ptr %v110, align 8
  %v111 = extractelement <16 x i4> %v65, i32 15
  %v112 = zext i4 %v111 to i32
  %v113 = getelementptr i8, ptr %v0, i32 248
  store i32 %v112, ptr %v113, align 8
  ret void
}
