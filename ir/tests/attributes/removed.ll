; A line `; @f: A, B` lists all that the program of @f loses. A `*` marks a permission.
target triple = "x86_64-pc-linux-gnu"

; @bookkeeping:
define void @bookkeeping() !dbg !0 { ret void, !dbg !0 }

; @foreign: "target-cpu", "target-features", "tune-cpu"
define void @foreign() "target-cpu"="x86-64" "target-features"="+sse" "tune-cpu"="generic" { ret void }

; @unknown: "brand-new", "brand-new-fp-math"*, "frame-pointer", "unsafe-fp-math"*, brandnew, memory
define void @unknown() #0 { ret void }
attributes #0 = { brandnew memory(none) "brand-new"="1" "brand-new-fp-math"="true" "frame-pointer"="odd" "unsafe-fp-math"="true" }

; @fast: afn*, arcp*, contract*, reassoc*
define float @fast(float %x) { %r = fmul fast float %x, %x  ret float %r }

; @flags_elsewhere: nnan on an intrinsic, nsz on an intrinsic*, nuw on getelementptr
define float @flags_elsewhere(float %x, ptr %p) {
  %q = getelementptr inbounds nuw i8, ptr %p, i32 1
  %a = call nnan nsz float @llvm.fabs.f32(float %x)
  %r = call float @llvm.fmuladd.f32(float %a, float %x, float %x)
  ret float %r
}

; @metadata: !noalias, !range, !tbaa, dereferenceable, readonly
define i8 @metadata(ptr readonly dereferenceable(100000) %p) {
  %r = load i8, ptr %p, !tbaa !0, !noalias !0, !range !{i8 0, i8 2, i8 5, i8 7}
  ret i8 %r
}

; @entry: arm_apcscc, fastcc, noalias on a result
declare arm_apcscc noalias ptr @allocate()
define internal fastcc ptr @entry() { %r = call arm_apcscc ptr @allocate()  ret ptr %r }

; @globals: align, section, unnamed_addr on a constant, weak
@local = thread_local global i32 0, section ".mine", align 4
@text = private unnamed_addr constant i32 7
define weak void @globals() align 16 { %x = load i32, ptr @text  store i32 %x, ptr @local  ret void }

!0 = !{}
