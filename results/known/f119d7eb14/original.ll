target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

@g0 = constant [32 x i8] c"\81UV\172\F88\F4\DBJ\ECE\D8\0E.Q\88K\E6\E1\EC\BDE\B9n\BF\B5\B2\F8T\FC\86", align 8
@g1 = global [32 x i8] zeroinitializer, align 8

define i32 @f(i32 %v0) {
b0:
  %v1 = ptrtoint ptr @g0 to i32
  %v2 = add i32 %v1, 2
  %v3 = inttoptr i32 %v2 to ptr
  %v4 = icmp eq ptr %v3, null
  br i1 %v4, label %b2, label %b1
b1:
  %v5 = getelementptr i8, ptr @g1, i32 7
  store i32 %v0, ptr %v5, align 1
  %v6 = icmp sle i32 %v0, -302319370
  %v7 = select i1 %v6, i32 %v0, i32 -302319370
  %v8 = icmp sgt i32 %v7, -2101635432
  %v9 = select i1 %v8, i32 %v7, i32 -302319370
  br label %b3
b2:
  br label %b3
b3:
  %v10 = phi i32 [ %v9, %b1 ], [ %v0, %b2 ]
  ret i32 %v10
}
