target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv8a-unknown-linux-gnueabihf"

@g0 = global [4 x i8] zeroinitializer, align 4

define double @f(ptr %v0, float %v1, double %v2) {
  %v3 = ptrtoint ptr %v0 to i32
  %v4 = add i32 %v3, 24
  %v5 = inttoptr i32 %v4 to ptr
  store double -0.0, ptr %v5, align 8
  %v6 = fcmp ugt float %v1, -0.0
  %v7 = select i1 %v6, float -0.0, float %v1
  %v8 = fneg double %v2
  store float %v7, ptr @g0, align 4
  ret double %v8
}
