; subject: llc-14 -O2
; target: armv7a-linux-gnueabihf
; same bug as: 81b32830ce
; because: a negative i8 index is zero-extended
@g0 = global [32 x i8] zeroinitializer, align 8

define i32 @f(i8 %v0, i8 signext %v1, i32 %v2, i32 %v3, i8 %v4, i32 %v5, i32 %v6, i1 %v7) {
b0:
  %v8 = or i8 %v1, -32
  %v9 = ptrtoint ptr @g0 to i32
  %v10 = add i32 %v9, 32
  %v11 = inttoptr i32 %v10 to ptr
  %v12 = getelementptr [1 x i8], ptr %v11, i8 %v8
  %v13 = load i8, ptr %v12, align 1
  %v14 = zext i8 %v13 to i32
  %v15 = icmp ugt i32 2, %v14
  br label %b3
b1:
  %v16 = phi i32 [ %v20, %b3 ], [ -1, %b2 ]
  %v17 = zext i1 %v21 to i32
  %v18 = or i32 %v17, %v16
  ret i32 %v18
b2:
  br label %b1
b3:
  %v19 = phi i32 [ -16777216, %b0 ]
  %v20 = or i32 %v19, 16
  %v21 = or i1 %v15, %v7
  %v22 = icmp ne i8 %v8, 0
  br i1 %v22, label %b1, label %b2
}
