target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

@g0 = global [1 x i8] zeroinitializer, align 1

define <4 x i32> @f(i8* %v0) {
  %t1 = bitcast i8* %v0 to <2 x i32>*
  %v1 = load volatile <2 x i32>, <2 x i32>* %t1, align 8
  %v2 = icmp eq <2 x i32> %v1, <i32 -65535, i32 -65535>
  %t2 = bitcast i8* %v0 to <2 x i32>*
  store <2 x i32> <i32 -65535, i32 -65535>, <2 x i32>* %t2, align 8
  %v3 = shufflevector <2 x i32> %v1, <2 x i32> %v1, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
  %v4 = sub <4 x i32> zeroinitializer, %v3
  %v5 = and <4 x i32> %v3, <i32 31, i32 31, i32 31, i32 31>
  %v6 = shl <4 x i32> %v3, %v5
  %v7 = and <4 x i32> %v4, <i32 31, i32 31, i32 31, i32 31>
  %v8 = lshr <4 x i32> %v3, %v7
  %v9 = or <4 x i32> %v3, %v8
  %v10 = call <4 x i32> @llvm.fshr.v4i32(<4 x i32> %v9, <4 x i32> <i32 51, i32 2147483647, i32 0, i32 -64511>, <4 x i32> <i32 -2147483648, i32 -1511191432, i32 -1720321, i32 -1720321>)
  %t3 = bitcast i8* %v0 to <4 x i32>*
  store volatile <4 x i32> %v10, <4 x i32>* %t3, align 8
  %t4 = bitcast i8* bitcast ([1 x i8]* @g0 to i8*) to <2 x i1>*
  store <2 x i1> %v2, <2 x i1>* %t4, align 1
  ret <4 x i32> %v6
}

declare <4 x i32> @llvm.fshr.v4i32(<4 x i32>, <4 x i32>, <4 x i32>)
