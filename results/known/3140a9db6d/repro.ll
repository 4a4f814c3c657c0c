; RUN: opt -mtriple=armv7a-linux-gnueabihf -mattr=+neon '-passes=default<O2>' -S < %s | llc -mtriple=armv7a-linux-gnueabihf -mattr=+neon -O2
;
; compiler-crash in opt-22 -passes='default<O2>' | llc-22 -O2, still wrong in 22
; the compiler: expected an object file, got ended with signal: 6 (SIGABRT)

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7a-unknown-linux-gnueabihf"

define <2 x i24> @helper0(<3 x i16> %v0) noinline {
  %v1 = shufflevector <3 x i16> %v0, <3 x i16> zeroinitializer, <3 x i32> zeroinitializer
  %v2 = bitcast <3 x i16> %v1 to <2 x i24>
  ret <2 x i24> %v2
}

define void @f(ptr %v0) {
  %v1 = getelementptr i8, ptr %v0, i32 0
  %v2 = load i32, ptr %v1, align 8
  %v3 = trunc i32 %v2 to i16
  %v4 = insertelement <3 x i16> zeroinitializer, i16 %v3, i32 0
  %v5 = getelementptr i8, ptr %v0, i32 8
  %v6 = load i32, ptr %v5, align 8
  %v7 = trunc i32 %v6 to i16
  %v8 = insertelement <3 x i16> %v4, i16 %v7, i32 1
  %v9 = getelementptr i8, ptr %v0, i32 16
  %v10 = load i32, ptr %v9, align 8
  %v11 = trunc i32 %v10 to i16
  %v12 = insertelement <3 x i16> %v8, i16 %v11, i32 2
  %v13 = call <2 x i24> @helper0(<3 x i16> %v12)
  %v14 = extractelement <2 x i24> %v13, i32 0
  %v15 = zext i24 %v14 to i32
  %v16 = getelementptr i8, ptr %v0, i32 24
  store i32 %v15, ptr %v16, align 8
  %v17 = extractelement <2 x i24> %v13, i32 1
  %v18 = zext i24 %v17 to i32
  %v19 = getelementptr i8, ptr %v0, i32 32
  store i32 %v18, ptr %v19, align 8
  ret void
}
