@table = constant [2 x ptr] [ptr @twice, ptr @factorial]
define internal i32 @twice(i32 %x) { %r = shl i32 %x, 1  ret i32 %r }

; @factorial 5 -> 78
define i32 @factorial(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %last, label %deeper
last:
  ret i32 1
deeper:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %r = mul i32 %rest, %n
  ret i32 %r
}

; @from_table 0 4 -> 8
; @from_table 1 4 -> 18
; @from_table 2 4 -> undefined
define i32 @from_table(i32 %index, i32 %x) {
  %slot = getelementptr ptr, ptr @table, i32 %index
  %callee = load ptr, ptr %slot
  %r = call i32 %callee(i32 %x)
  ret i32 %r
}

declare void @llvm.va_start(ptr)
declare void @llvm.va_end(ptr)
define internal i64 @second(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %skipped = va_arg ptr %list, i32
  %skipped_too = va_arg ptr %list, i32
  %r = va_arg ptr %list, i64
  call void @llvm.va_end(ptr %list)
  ret i64 %r
}

; The i64 is aligned to 8, behind a gap.
; @variadic 1122334455667788 -> 1122334455667788
define i64 @variadic(i64 %x) {
  %r = call i64 (i32, ...) @second(i32 1, i32 2, i32 3, i64 %x)
  ret i64 %r
}

define internal void @scribble(ptr byval(i32) align 4 %p) { store i32 0, ptr %p  ret void }

; @keeps_original 20000000 -> 3020100
define i32 @keeps_original(ptr %p) {
  call void @scribble(ptr byval(i32) align 4 %p)
  %r = load i32, ptr %p
  ret i32 %r
}

declare ptr @llvm.stacksave()
declare void @llvm.stackrestore(ptr)

; @sized 3 2 0 -> 7
; @sized 3 3 0 -> undefined
; @sized 3 2 1 -> undefined
define i32 @sized(i32 %count, i32 %index, i1 %frees) {
  %saved = call ptr @llvm.stacksave()
  %array = alloca i32, i32 %count, align 64
  %slot = getelementptr i32, ptr %array, i32 %index
  store i32 7, ptr %slot
  br i1 %frees, label %free, label %read
free:
  call void @llvm.stackrestore(ptr %saved)
  br label %read
read:
  %r = load i32, ptr %slot
  ret i32 %r
}

; @swap 20000000 3020100 -> 3020100 1
; @swap 20000000 5 -> 3020100 0
; @swap 20000001 5 -> undefined
define { i32, i1 } @swap(ptr %p, i32 %expected) {
  %r = cmpxchg ptr %p, i32 %expected, i32 9 seq_cst monotonic, align 4
  ret { i32, i1 } %r
}

; @signed_min 20000003 80 -> 80
; @signed_min 20000003 7f -> 3
define i8 @signed_min(ptr %p, i8 %x) {
  %old = atomicrmw min ptr %p, i8 %x acquire, align 1
  fence release
  %r = load atomic i8, ptr %p monotonic, align 1
  ret i8 %r
}
