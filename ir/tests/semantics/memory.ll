; Two buffers lie at 20000000 and 20010000, each with the bytes 0 to 15.

@table = constant { i8, i32, ptr } { i8 1, i32 2, ptr getelementptr (i8, ptr @text, i32 1) }
@text = constant [3 x i8] c"ab\00"

; @load 20000000 1 -> 7060504
; @load 20000000 4 -> undefined
; @load 20000001 0 -> undefined
; @load 20000000 4000 -> undefined
define i32 @load(ptr %p, i32 %i) { %q = getelementptr i32, ptr %p, i32 %i  %r = load i32, ptr %q  ret i32 %r }

; @inbounds 20000000 10 -> 20000010
; @inbounds 20000000 11 -> poison
; @inbounds 20000008 f8 -> 20000000
define ptr @inbounds(ptr %p, i8 %i) { %q = getelementptr inbounds i8, ptr %p, i8 %i  ret ptr %q }

; @through_table -> 62
define i8 @through_table() {
  %p = load ptr, ptr getelementptr ({ i8, i32, ptr }, ptr @table, i32 0, i32 2)
  %r = load i8, ptr %p
  ret i8 %r
}

; @padding -> ??01
define i16 @padding() { %r = load i16, ptr @table  ret i16 %r }

; @store_to_constant -> undefined
define void @store_to_constant() { store i8 0, ptr @text  ret void }

; @address -> ???????0
define i32 @address() { %slot = alloca i8, align 16  %r = ptrtoint ptr %slot to i32  ret i32 %r }

; @through_integer -> 2
define i32 @through_integer() {
  %sum = add i32 ptrtoint (ptr @table to i32), 4
  %p = inttoptr i32 %sum to ptr
  %r = load i32, ptr %p
  ret i32 %r
}

; One past the end of an object may be the start of another.
; @same_address 0 -> 0
; @same_address 1 -> ?
define i1 @same_address(i32 %i) {
  %a = alloca i8
  %b = alloca i8
  %p = getelementptr i8, ptr %a, i32 %i
  %r = icmp eq ptr %p, %b
  ret i1 %r
}

; @narrow_from_buffer 20000000 -> undefined
define i1 @narrow_from_buffer(ptr %p) { %r = load i1, ptr %p  ret i1 %r }

; @narrow_as_stored 20000000 -> 405
define i11 @narrow_as_stored(ptr %p) { store i11 1029, ptr %p  %r = load i11, ptr %p  ret i11 %r }

; @narrow_as_wide 20000000 -> ??05
define i16 @narrow_as_wide(ptr %p) { store i11 5, ptr %p  %r = load i16, ptr %p  ret i16 %r }

; @poison_per_byte 20000000 -> 0 poison 2 3
define <4 x i8> @poison_per_byte(ptr %p) {
  %second = getelementptr i8, ptr %p, i32 1
  store i8 poison, ptr %second
  %r = load <4 x i8>, ptr %p
  ret <4 x i8> %r
}

; @copy 20000000 20010004 -> 7060504
; @copy 20000000 20000002 -> undefined
define i32 @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 4, i1 false)
  %r = load i32, ptr %to
  ret i32 %r
}

; @after_lifetime -> undefined
define i8 @after_lifetime() {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %slot)
  store i8 1, ptr %slot
  call void @llvm.lifetime.end.p0(i64 1, ptr %slot)
  %r = load i8, ptr %slot
  ret i8 %r
}

; @tail_sees_alloca -> undefined
define i32 @tail_sees_alloca() {
  %slot = alloca i32
  %r = tail call i32 @load(ptr %slot, i32 0)
  ret i32 %r
}

define ptr @escape() { %slot = alloca i32  ret ptr %slot }

; @dangling -> undefined
define i32 @dangling() { %p = call ptr @escape()  %r = load i32, ptr %p  ret i32 %r }

; @offset_from_null 20000000 -> unspecified
define i8 @offset_from_null(i32 %i) { %p = getelementptr i8, ptr null, i32 %i  %r = load i8, ptr %p  ret i8 %r }

; @narrow_undef 20000000 -> undefined
define i1 @narrow_undef(ptr %p) { store i1 undef, ptr %p  %r = load i1, ptr %p  ret i1 %r }

; Alignment takes stack too.
; @padded 2 -> 0
; @padded 40 -> outofmemory
define i32 @padded(i32 %n) {
  %slot = alloca i32, align 65536
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %n, 1
  %r = call i32 @padded(i32 %less)
  br label %end
end:
  ret i32 0
}
