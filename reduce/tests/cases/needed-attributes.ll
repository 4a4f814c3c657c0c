; Each attribute and promise goes on its own, and one that stays follows a change of type.
; input: 3 buffer
; needs: sspstrong
; needs: !range
; needs: call fastcc
; needs: nonnull
; shape: call load.i32
; has: i32 0, i32
; lacks: noundef
; lacks: noalias
; lacks: dereferenceable
; lacks: range(
; lacks: nounwind
; lacks: cold
; lacks: optnone
; lacks: dso_local
; lacks: prof
; lacks: stack_chk
; lacks: fp-math
@__stack_chk_guard = external global ptr

define internal fastcc noundef i64 @helper(i64 noundef %x, ptr noalias nonnull %p) noinline optnone {
  ret i64 %x
}

define dso_local noundef i64 @f(i8 noundef range(i8 1, 9) %x, ptr dereferenceable(8) %p) nounwind sspstrong "no-nans-fp-math"="true" {
  %v = load i64, ptr %p, !range !{i64 0, i64 -1}, !noundef !{}
  %r = call fastcc noundef range(i64 1, 0) i64 @helper(i64 noundef %v, ptr noundef %p) cold
  %c = icmp eq i8 %x, 3
  br i1 %c, label %yes, label %no, !prof !{!"branch_weights", i32 9, i32 1}
yes:
  ret i64 %r
no:
  ret i64 0
}
