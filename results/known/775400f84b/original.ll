target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

@g0 = global [32 x i8] zeroinitializer, align 8
@g1 = global [32 x i8] zeroinitializer, align 8
@g2 = global [20 x i8] zeroinitializer, align 4

define i1 @f(i6 zeroext %v0, i32 %v1, i32 %v2, i32 %v3, i32 %v4, i32 %v5, i32 %v6, i6 signext %v7, i32 %v8, i32 %v9, i32 %v10, i32 %v11) optsize {
b0:
  %v12 = alloca [1030 x i32], align 8
  %v13 = add i32 %v6, 1
  %v14 = icmp ult i32 %v13, 2
  %v15 = select i1 %v14, i32 1, i32 %v6
  %v16 = srem i32 -2147483647, %v15
  %v17 = trunc i32 %v16 to i6
  %v18 = icmp eq i6 0, %v17
  %v19 = select i1 %v18, i32 %v16, i32 -2147483647
  %v20 = srem i32 %v19, %v15
  %v21 = add i32 %v11, 1
  %v22 = icmp ult i32 %v21, 2
  %v23 = select i1 %v22, i32 1, i32 %v11
  %v24 = sdiv exact i32 %v20, %v23
  %v25 = urem i32 %v20, 4
  %v26 = sdiv exact i32 %v25, %v23
  %v27 = or disjoint i32 %v24, %v26
  %v28 = getelementptr inbounds i8, ptr %v12, i32 4088
  store i32 %v16, ptr %v28, align 4
  %v29 = and i32 %v10, -1
  %v30 = and i32 %v29, 31
  %v31 = lshr i32 %v10, %v30
  %v32 = icmp sge i32 %v31, %v10
  %v33 = zext i1 %v32 to i32
  %v34 = udiv i32 %v33, 20
  %v35 = sub i32 %v33, 226
  %v36 = udiv i32 %v35, 20
  %v37 = icmp ugt i32 %v15, %v36
  %v38 = select i1 %v37, i32 %v34, i32 %v36
  %v39 = mul i32 10, %v38
  %v40 = mul i32 0, %v38
  %v41 = xor i32 %v39, %v3
  %v42 = icmp sge i32 %v40, %v41
  %v43 = zext i1 %v42 to i32
  %v44 = getelementptr inbounds i8, ptr %v28, i32 4
  store i32 %v43, ptr %v44, align 4
  %v45 = icmp ugt i6 -30, %v7
  %v46 = or i6 %v17, %v0
  %v47 = icmp sgt i6 0, %v46
  %v48 = or i1 %v45, %v47
  %v49 = trunc i32 %v5 to i1
  %v50 = and i1 %v49, %v37
  %v51 = or i1 %v48, %v50
  %v52 = icmp ult i32 %v36, %v11
  %v53 = and i1 %v51, %v52
  %v54 = zext i1 %v53 to i32
  %v55 = and i32 1, %v54
  %v56 = or i32 %v55, -2
  %v57 = ptrtoint ptr @g0 to i32
  %v58 = add i32 %v57, 32
  %v59 = inttoptr i32 %v58 to ptr
  %v60 = getelementptr inbounds [16 x i8], ptr %v59, i32 %v56
  %v61 = load volatile i32, ptr %v60, align 8
  %v62 = shl i32 %v61, 0
  %v63 = getelementptr inbounds i8, ptr %v60, i32 4
  %v64 = load i32, ptr %v63, align 4
  %v65 = shl i32 %v64, 31
  %v66 = or i32 %v62, %v65
  %v67 = getelementptr inbounds { [8 x i8], i8 }, ptr %v60, i32 0, i32 1
  %v68 = load i32, ptr %v67, align 8
  %v69 = shl i32 %v68, 31
  %v70 = or i32 %v66, %v69
  %v71 = add i32 %v70, %v4
  %v72 = trunc i32 %v71 to i1
  %v73 = or disjoint i6 16, %v7
  %v74 = or disjoint i6 -17, %v7
  %v75 = icmp ule i6 %v0, %v74
  %v76 = select i1 %v75, i6 %v74, i6 %v73
  %v77 = trunc i6 %v76 to i3
  %v78 = zext i3 %v77 to i6
  %v79 = icmp ule i32 %v33, 0
  %v80 = icmp ugt i32 %v33, 0
  %v81 = select i1 %v80, i3 0, i3 1
  %v82 = sub nuw nsw i3 %v77, %v81
  %v83 = zext i3 %v82 to i6
  %v84 = select i1 %v79, i6 %v78, i6 %v83
  %v85 = trunc i32 %v33 to i6
  %v86 = and i6 %v85, 3
  %v87 = ashr i6 %v84, %v86
  %v88 = ashr exact i6 %v87, %v86
  %v89 = udiv exact i6 %v87, 3
  %v90 = getelementptr inbounds i8, ptr %v28, i32 2
  %v91 = load i32, ptr %v90, align 2
  %v92 = icmp ne i32 %v91, 65535
  store volatile i32 -2147483646, ptr %v90, align 2
  %v93 = zext i3 %v81 to i6
  %v94 = icmp ule i6 %v78, %v7
  %v95 = sext i1 %v94 to i6
  %v96 = xor i32 %v27, -1
  %v97 = add i32 %v96, 2
  %v98 = icmp uge i32 %v6, %v8
  %v99 = xor i1 %v98, true
  %v100 = select i1 %v99, i32 %v97, i32 %v27
  %v101 = icmp ugt i32 %v3, %v27
  %v102 = select i1 %v101, i32 %v27, i32 %v100
  %v103 = or i32 %v8, 1
  %v104 = udiv exact i32 %v102, %v103
  %v105 = shl nuw i32 %v61, 7
  %v106 = shl i32 %v105, 0
  %v107 = add i32 %v106, %v9
  %v108 = icmp sgt i32 %v62, %v107
  %v109 = zext i1 %v108 to i32
  %v110 = urem i32 %v102, 3
  %v111 = udiv exact i32 %v110, %v103
  %v112 = sub nuw i32 %v104, %v111
  %v113 = select i1 %v53, ptr %v60, ptr @g1
  %v114 = lshr i32 %v61, 0
  store i32 %v114, ptr %v113, align 8
  %v115 = getelementptr inbounds i8, ptr %v113, i32 4
  %v116 = lshr i32 %v61, 31
  store i32 %v116, ptr %v115, align 4
  %v117 = getelementptr inbounds i8, ptr %v113, i32 8
  %v118 = lshr i32 %v61, 31
  store i32 %v118, ptr %v117, align 8
  %v119 = icmp eq i6 %v7, %v93
  %v120 = sub i32 %v54, 28
  %v121 = and i32 1, %v120
  %v122 = icmp sge i32 0, %v121
  %v123 = trunc i6 %v0 to i1
  %v124 = and i1 %v123, %v92
  %v125 = or i1 %v122, %v124
  %v126 = and i1 %v125, %v119
  br i1 %v126, label %b8, label %b6
b1:
  %v127 = phi i1 [ %v170, %b4 ], [ %v151, %b2 ]
  %v128 = sext i1 %v127 to i6
  %v129 = ptrtoint ptr %v60 to i32
  %v130 = inttoptr i32 %v129 to ptr
  %v131 = load volatile i32, ptr %v130, align 4
  %v132 = add i32 %v131, 257
  store i32 %v132, ptr %v130, align 4
  br label %b5
b2:
  %v133 = udiv i32 %v5, 1
  %v134 = udiv i32 0, 1
  %v135 = icmp eq i32 %v5, 0
  %v136 = select i1 %v135, i32 %v134, i32 %v133
  store i32 %v136, ptr %v113, align 8
  %v137 = zext i3 %v81 to i32
  %v138 = add nuw nsw i32 13, %v112
  %v139 = add nuw nsw i32 13, %v138
  %v140 = mul nsw i32 %v138, %v139
  %v141 = add i32 %v140, %v3
  %v142 = icmp ult i32 %v141, %v137
  %v143 = zext nneg i6 %v85 to i32
  %v144 = lshr i32 %v4, 144
  %v145 = icmp ule i6 %v7, %v95
  %v146 = select i1 %v145, i32 %v4, i32 %v144
  %v147 = lshr i32 %v146, 144
  %v148 = icmp sle i32 %v143, %v147
  %v149 = select i1 %v148, i32 %v143, i32 %v147
  %v150 = icmp ult i32 %v137, %v149
  %v151 = or i1 %v142, %v150
  br label %b1
b3:
  %v152 = phi i6 [ %v235, %b5 ], [ 0, %b7 ]
  %v153 = phi i32 [ %v239, %b5 ], [ %v247, %b7 ]
  %v154 = phi i1 [ %v123, %b5 ], [ %v223, %b7 ]
  store i32 %v9, ptr @g2, align 4
  store i6 %v88, ptr getelementptr (i8, ptr @g2, i32 4), align 1
  store i6 %v89, ptr getelementptr (i8, ptr @g2, i32 5), align 1
  store i32 %v109, ptr getelementptr (i8, ptr @g2, i32 8), align 4
  store i6 %v231, ptr getelementptr (i8, ptr @g2, i32 12), align 1
  store i6 %v234, ptr getelementptr (i8, ptr @g2, i32 13), align 1
  store i6 %v152, ptr getelementptr (i8, ptr @g2, i32 14), align 1
  store i32 %v153, ptr getelementptr (i8, ptr @g2, i32 16), align 4
  ret i1 %v154
b4:
  %v155 = bitcast ptr %v113 to ptr
  %v156 = bitcast ptr %v155 to ptr
  %v157 = load i16, ptr %v156, align 8
  %v158 = zext i16 %v157 to i32
  %v159 = shl i32 %v158, 0
  %v160 = getelementptr i8, ptr %v155, i32 2
  %v161 = load volatile i16, ptr %v160, align 2
  %v162 = zext i16 %v161 to i32
  %v163 = shl i32 %v162, 16
  %v164 = or i32 %v159, %v163
  %v165 = getelementptr i8, ptr %v155, i32 4
  %v166 = load i16, ptr %v165, align 4
  %v167 = zext i16 %v166 to i32
  %v168 = shl i32 %v167, 31
  %v169 = or i32 %v164, %v168
  %v170 = trunc i32 %v169 to i1
  br label %b1
b5:
  %v171 = phi i6 [ %v128, %b1 ], [ %v240, %b6 ]
  %v172 = phi i32 [ %v129, %b1 ], [ %v241, %b6 ]
  %v173 = inttoptr i32 %v172 to ptr
  %v174 = load i32, ptr %v173, align 4
  %v175 = add i32 %v174, 257
  store i32 %v175, ptr %v173, align 4
  %v176 = or i32 %v3, -2
  %v177 = getelementptr { [32 x i8], i8 }, ptr @g1, i32 0, i32 1
  %v178 = getelementptr inbounds [16 x i8], ptr %v177, i32 %v176
  %v179 = sext i1 %v72 to i32
  %v180 = add i32 %v179, 1048576
  %v181 = add i32 %v180, 1048576
  %v182 = and i32 %v118, 31
  %v183 = shl i32 %v181, %v182
  %v184 = trunc i32 %v183 to i6
  %v185 = and i6 %v184, 8
  %v186 = icmp eq i6 %v185, %v0
  %v187 = icmp uge i6 %v93, %v0
  %v188 = and i1 %v186, %v187
  %v189 = xor i1 %v188, true
  %v190 = select i1 %v189, i32 %v181, i32 %v183
  %v191 = shl i32 %v190, %v182
  %v192 = getelementptr i8, ptr %v178, i32 8
  %v193 = lshr i32 %v191, 0
  store i32 %v193, ptr %v192, align 8
  %v194 = ptrtoint ptr %v178 to i32
  %v195 = add i32 %v194, 4
  %v196 = inttoptr i32 %v195 to ptr
  %v197 = lshr i32 %v191, 31
  store i32 %v197, ptr %v196, align 4
  %v198 = lshr i32 %v191, 31
  store i32 %v198, ptr %v178, align 8
  %v199 = getelementptr inbounds i8, ptr %v60, i32 6
  %v200 = sext i6 %v171 to i32
  %v201 = load i16, ptr %v60, align 8
  %v202 = sext i16 %v201 to i32
  %v203 = load i16, ptr %v199, align 2
  %v204 = sext i16 %v203 to i32
  %v205 = mul nuw i32 %v202, %v204
  %v206 = add nuw i32 %v200, %v205
  %v207 = getelementptr inbounds i8, ptr %v60, i32 2
  %v208 = load i16, ptr %v207, align 2
  %v209 = sext i16 %v208 to i32
  %v210 = getelementptr { [2 x i8], i8 }, ptr %v199, i32 0, i32 1
  %v211 = load i16, ptr %v210, align 2
  %v212 = sext i16 %v211 to i32
  %v213 = mul nsw i32 %v209, %v212
  %v214 = add nuw nsw i32 %v206, %v213
  %v215 = getelementptr inbounds i8, ptr %v60, i32 4
  %v216 = load i16, ptr %v215, align 4
  %v217 = sext i16 %v216 to i32
  %v218 = getelementptr inbounds { [4 x i8], i8 }, ptr %v199, i32 0, i32 1
  %v219 = load i16, ptr %v218, align 2
  %v220 = sext i16 %v219 to i32
  %v221 = mul nuw nsw i32 %v217, %v220
  %v222 = add nuw i32 %v214, %v221
  %v223 = trunc i6 %v0 to i1
  %v224 = select i1 %v223, ptr %v28, ptr %v60
  store i32 %v2, ptr %v224, align 8
  %v225 = trunc i32 %v1 to i6
  %v226 = icmp slt i6 %v184, %v225
  %v227 = xor i1 %v226, true
  %v228 = icmp slt i6 %v184, %v7
  %v229 = or i1 %v227, %v228
  %v230 = or disjoint i6 -1, %v7
  %v231 = or disjoint i6 -1, %v7
  %v232 = udiv exact i6 %v230, 3
  %v233 = or i6 1, %v232
  %v234 = or i6 1, %v233
  %v235 = sdiv exact i6 %v233, 3
  %v236 = sdiv i32 %v222, -38018466
  %v237 = sdiv exact i32 %v236, -38018466
  %v238 = icmp ule i32 %v237, %v10
  %v239 = zext i1 %v238 to i32
  br i1 %v229, label %b3, label %b7
b6:
  %v240 = sext i1 %v108 to i6
  %v241 = ptrtoint ptr @g1 to i32
  %v242 = inttoptr i32 %v241 to ptr
  %v243 = load i32, ptr %v242, align 4
  %v244 = add i32 %v243, 257
  store i32 %v244, ptr %v242, align 4
  br label %b5
b7:
  %v245 = add nuw i32 %v121, 13
  %v246 = icmp sle i32 %v245, %v202
  %v247 = select i1 %v246, i32 %v245, i32 %v3
  br label %b3
b8:
  br i1 %v119, label %b2, label %b4
}
