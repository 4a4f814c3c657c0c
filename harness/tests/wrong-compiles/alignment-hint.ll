; A hint makes `vld1` trap.
; target: armv7a-linux-gnueabihf
; flags: -mattr=+neon
; edit ir: s/align 8/align 16/
; rule: alignment
; says: :0x80]`
define <4 x i32> @f(ptr %p) {
  %old = load <4 x i32>, ptr %p, align 8
  %new = add <4 x i32> %old, <i32 4242, i32 1, i32 2, i32 3>
  ret <4 x i32> %new
}
