; subject: llc-14 -O2
; target: armv7a-linux-gnueabihf
; same bug as: 81b32830ce
; because: a negative i8 index is zero-extended
@g0 = global [32 x i8] zeroinitializer, align 8

define i1 @f(i8 signext %v0, float %v1) {
  %v2 = getelementptr i8, ptr @g0, i32 32
  %v3 = getelementptr [8 x i8], ptr %v2, i8 %v0
  store float %v1, ptr %v3, align 8
  %v4 = or i8 %v0, 0
  %v5 = icmp ne i8 0, %v4
  ret i1 %v5
}
