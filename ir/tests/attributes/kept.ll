; All of this reaches the compiler, and is written as the printer writes it.
@g = dso_local hidden local_unnamed_addr global i32 0, align 4
@__stack_chk_guard = external global ptr

define dso_local noundef range(i8 -3, 9) signext i8 @f(ptr noalias noundef nonnull align 16 dereferenceable(200) %p, ptr dereferenceable_or_null(4) %q, <2 x i32> range(i32 1, 0) %v, float %x) local_unnamed_addr minsize nounwind optsize sspstrong uwtable(sync) "frame-pointer"="non-leaf" "branch-target-enforcement" "sign-return-address"="all" "stack-protector-buffer-size"="4" "no-jump-tables"="true" "target-cpu"="cortex-a53" "target-features"="+armv8-a,+fp-armv8" "no-nans-fp-math"="true" "denormal-fp-math"="preserve-sign,ieee" "unsafe-fp-math"="false" {
entry:
  %flag = load i8, ptr %p, align 1, !noundef !{}, !range !{i8 0, i8 2}
  %loose = load i32, ptr @g, align 4, !range !{i32 -5, i32 5}
  %lanes = load <2 x i16>, ptr %p, align 4, !noundef !{}, !range !{i16 0, i16 9}
  %next = load ptr, ptr %q, align 4, !noundef !{}, !nonnull !{}, !align !{i64 8}, !dereferenceable !{i64 12}
  call void @llvm.memcpy.p0.p0.i32(ptr align 16 %p, ptr align 2 %next, i32 8, i1 true)
  call void @llvm.memset.p0.i32(ptr align 4 %p, i8 0, i32 8, i1 true)
  %sum = fadd nnan nsz float %x, %x
  %r = call fastcc noundef range(i8 0, 4) i8 @helper(ptr nonnull %p) cold
  %c = call range(i1 0, -1) i1 @ext(float noundef %sum)
  br i1 %c, label %yes, label %no, !prof !{!"branch_weights", i32 2000, i32 1}
yes:
  ret i8 %r
no:
  ret i8 %flag
}

define internal fastcc i8 @helper(ptr noalias %p) unnamed_addr noinline optnone alignstack(16) "frame-pointer"="reserved" "denormal-fp-math-f32"="dynamic,dynamic" {
  ret i8 1
}

declare hidden noundef i1 @ext(float) cold nounwind
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
