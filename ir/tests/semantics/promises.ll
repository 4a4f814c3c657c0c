; Buffers of 16 bytes lie at 20000000 and 20010000, and hold 0, 1, 2 and so on.

; @range fe -> fe
; @range 2 -> 2
; @range 3 -> poison
define i8 @range(i8 range(i8 -2, 3) %x) { ret i8 %x }

; @range_of_lanes 1 0 -> 1 poison
define range(i8 1, 0) <2 x i8> @range_of_lanes(<2 x i8> %x) { ret <2 x i8> %x }

; @range_of_unknown_bits 3 -> ?
; @range_of_unknown_bits 4 -> poison
define range(i4 0, 4) i4 @range_of_unknown_bits(i4 %mask) {
  %any = freeze i4 poison
  %r = and i4 %any, %mask
  ret i4 %r
}

; @noundef 1 -> 2
; @noundef ff -> undefined
define noundef i8 @noundef(i8 %x) { %r = add nuw i8 %x, 1  ret i8 %r }

; @noundef_argument 1 -> 1
; @noundef_argument 0 -> undefined
define i8 @noundef_argument(i1 %c) {
  %x = select i1 %c, i8 1, i8 undef
  %r = call i8 @range(i8 noundef %x)
  ret i8 %r
}

; @nonnull 4 -> 4
; @nonnull 0 -> poison
define ptr @nonnull(ptr nonnull %p) { ret ptr %p }

; @align 20000008 -> 20000008
; @align 20000004 -> poison
define ptr @align(ptr align 8 %p) { ret ptr %p }

; @align_of_alloca -> unspecified
define void @align_of_alloca() {
  %slot = alloca i32, align 4
  call ptr @nonnull(ptr noundef align 8 %slot)
  ret void
}

; @dereferenceable 20000004 -> 0
; @dereferenceable 20000005 -> undefined
; @dereferenceable 0 -> undefined
define i1 @dereferenceable(ptr dereferenceable(12) %p) { ret i1 false }

; @or_null 0 -> 0
; @or_null 20000000 -> 0
; @or_null 8 -> undefined
define i1 @or_null(ptr dereferenceable_or_null(12) %p) { ret i1 false }

; @loaded 20000001 -> 1
; @loaded 20000002 -> poison
define i8 @loaded(ptr %p) { %r = load i8, ptr %p, !range !{i8 0, i8 2}  ret i8 %r }

; @uninitialized -> undefined
define i8 @uninitialized() { %p = alloca i8  %r = load i8, ptr %p, !noundef !{}  ret i8 %r }

; @loaded_pointer 10 -> 10
; @loaded_pointer 0 -> poison
; @loaded_pointer 12 -> poison
define ptr @loaded_pointer(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %r = load ptr, ptr %slot, !nonnull !{}, !align !{i64 4}
  ret ptr %r
}

; The promise is about bytes, not objects.
; @noalias 20000000 20010001 -> 1
; @noalias 20000000 20000002 -> 2
; @noalias 20000000 20000001 -> undefined
define i8 @noalias(ptr noalias %p, ptr %q) {
  %r = load i8, ptr %q
  %next = getelementptr i8, ptr %p, i32 1
  store i8 9, ptr %next
  ret i8 %r
}

; @only_reads 20000003 20000003 -> 1
define i1 @only_reads(ptr noalias %p, ptr noalias %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

; A pointer stays based on the parameter through memory and calls, and the promise ends at return.
; @based -> 9
define i8 @based() {
  %bytes = alloca i16
  call void @through_memory(ptr %bytes)
  %next = getelementptr i8, ptr %bytes, i32 1
  %r = load i8, ptr %next
  ret i8 %r
}
define void @through_memory(ptr noalias %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %copy = load ptr, ptr %slot
  store i16 0, ptr %p
  call i8 @noalias(ptr %copy, ptr %p)
  ret void
}

; A stand-in keeps the promises on what it returns, and on what is loaded from where it wrote.
; @reply -> 4d
declare noundef range(i32 77, 78) i32 @only_77()
define i32 @reply() { %r = call i32 @only_77()  ret i32 %r }

; @written -> 5
declare void @fill(ptr)
define i32 @written() {
  %slot = alloca i32
  call void @fill(ptr %slot)
  %r = load i32, ptr %slot, !range !{i32 5, i32 6}, !noundef !{}
  ret i32 %r
}
