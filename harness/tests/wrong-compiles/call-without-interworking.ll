; A long call by `mov pc` cannot reach a callee in ARM state.
; target: thumbv7a-linux-gnueabihf
; flags: -mattr=+neon,+long-calls
; edit assembly: s/\tbx\t\(r[0-9]*\)/mov pc, \1/
; rule: interworking
; says: cannot call both ARM and Thumb code
declare void @sink(i32)
define void @f() {
  tail call void @sink(i32 4242)
  ret void
}
