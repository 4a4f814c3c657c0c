target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

define zeroext i12 @f(i12 %v0, i12 %v1) {
  %v2 = call i12 @llvm.fshr.i12(i12 %v0, i12 %v1, i12 %v1)
  ret i12 %v2
}

declare i12 @llvm.fshr.i12(i12, i12, i12)
