%record = type { i8, i64, [3 x i16], <3 x i5> }

@record = global %record { i8 1, i64 -2, [3 x i16] [i16 3, i16 4, i16 5], <3 x i5> <i5 6, i5 -7, i5 8> }
@text = constant [4 x i8] c"abc\00"
@pointer = constant ptr getelementptr (i8, ptr @text, i32 2)
@large = global [70000 x i8] zeroinitializer

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare void @llvm.assume(i1)

; A narrow index is signed.
define <4 x i16> @fields(i2 %index, i64 %value) {
  %wide = getelementptr %record, ptr @record, i32 0, i32 1
  store i64 %value, ptr %wide
  %middle = getelementptr %record, ptr @record, i32 0, i32 2, i32 1
  %element = getelementptr i16, ptr %middle, i2 %index
  store i16 -1, ptr %element
  %packed = getelementptr %record, ptr @record, i32 0, i32 3
  %v = load <3 x i5>, ptr %packed
  %w = sext <3 x i5> %v to <3 x i16>
  %r = shufflevector <3 x i16> %w, <3 x i16> zeroinitializer, <4 x i32> <i32 2, i32 1, i32 0, i32 3>
  ret <4 x i16> %r
}

; run: => 99
define zeroext i8 @pointer_in_a_global() {
  %p = load ptr, ptr @pointer
  %r = load i8, ptr %p
  ret i8 %r
}

; The offsets do not fit a relocation's addend, nor an instruction's.
define void @far_into_a_global(i16 %a, i1 %c) {
  store i16 %a, ptr getelementptr (i8, ptr @large, i32 69990), align 1
  %base = select i1 %c, ptr @large, ptr getelementptr (i8, ptr @large, i32 30000)
  %far = getelementptr i8, ptr %base, i32 33333
  store i16 %a, ptr %far, align 1
  ret void
}

; VFP loads and stores need alignment, which the emulator does not check.
; folded: ldr ldr vmov vadd.f64 vmov str str
define void @misaligned_double(ptr %p, double %x) {
  %odd = getelementptr i8, ptr %p, i32 1
  %old = load double, ptr %odd, align 1
  %new = fadd double %old, %x
  store double %new, ptr %odd, align 1
  ret void
}

; An aligned float may still lie at an offset that vldr cannot encode.
define float @odd_offset(ptr %p, i1 %c) {
  %three = getelementptr i8, ptr %p, i32 3
  %seven = getelementptr i8, ptr %p, i32 7
  %base = select i1 %c, ptr %three, ptr %seven
  %before = getelementptr i8, ptr %base, i32 -3
  %after = getelementptr i8, ptr %base, i32 1
  %r = load float, ptr %before, align 4
  store float %r, ptr %after, align 4
  ret float %r
}

; The padding of an i11 is stored as zeros.
; folded: ubfx strh
define void @padding(ptr %p, i11 %a) {
  store i11 %a, ptr %p
  ret void
}

define void @aggregates(ptr %p, ptr %q, i64 %a) {
  %pair = load { i8, i64 }, ptr %p
  %changed = insertvalue { i8, i64 } %pair, i64 %a, 1
  store { i8, i64 } %changed, ptr %q
  %array = load [3 x i24], ptr %p
  %second = getelementptr [3 x i24], ptr %q, i32 2
  store [3 x i24] %array, ptr %second
  ret void
}

define void @block_operations(ptr %p, ptr %q, i8 %byte, i4 %count) {
  %buffer = alloca [16 x i8]
  call void @llvm.lifetime.start.p0(i64 16, ptr %buffer)
  %length = zext i4 %count to i32
  %short = icmp ult i32 %length, 16
  call void @llvm.assume(i1 %short)
  call void @llvm.memset.p0.i32(ptr %buffer, i8 %byte, i32 16, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %buffer, ptr %p, i32 %length, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %q, ptr %buffer, i32 16, i1 false)
  %next = getelementptr i8, ptr %p, i32 3
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %p, i64 20, i1 false)
  call void @llvm.lifetime.end.p0(i64 16, ptr %buffer)
  ret void
}
