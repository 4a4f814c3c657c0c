; The phis read each other, so their moves form cycles in both register files.
; run: 1 2 0 0 3 => 2
define i64 @swap_in_a_loop(i64 %a, i64 %b, double %x, double %y, i3 %count) {
entry:
  br label %loop
loop:
  %p = phi i64 [ %a, %entry ], [ %q, %loop ]
  %q = phi i64 [ %b, %entry ], [ %p, %loop ]
  %u = phi double [ %x, %entry ], [ %v, %loop ]
  %v = phi double [ %y, %entry ], [ %u, %loop ]
  %n = phi i3 [ %count, %entry ], [ %next, %loop ]
  %next = sub i3 %n, 1
  %more = icmp ne i3 %n, 0
  br i1 %more, label %loop, label %done
done:
  %bits = bitcast double %u to i64
  %r = xor i64 %p, %bits
  ret i64 %r
}

; Junk above the i8 must not matter, and three edges share one phi entry.
; run: 0xff => 10
; run: 3 => 20
define i32 @narrow_switch(i8 %a) {
entry:
  switch i8 %a, label %other [ i8 -1, label %join  i8 0, label %join  i8 1, label %join ]
other:
  br label %join
join:
  %r = phi i32 [ 10, %entry ], [ 10, %entry ], [ 10, %entry ], [ 20, %other ]
  ret i32 %r
}

; run: 0x100000001 0 0 => 2
define i32 @other_switches(i64 %a, i35 %b, i1 %c) {
  switch i64 %a, label %odd [ i64 1, label %one  i64 4294967297, label %two ]
odd:
  switch i35 %b, label %bit [ i35 -1, label %one  i35 2, label %two ]
bit:
  switch i1 %c, label %empty [ i1 true, label %one ]
empty:
  switch i32 5, label %three []
one:
  ret i32 1
two:
  ret i32 2
three:
  ret i32 3
}

; Uses are written before their definitions, and a dead block feeds a phi.
; run: 4 => 10
define i32 @any_order(i32 %a) {
entry:
  br label %first
last:
  %r = phi i32 [ %y, %second ], [ %never, %dead ]
  ret i32 %r
dead:
  %never = add i32 %y, 1
  br label %last
second:
  %y = mul i32 %x, 2
  br label %last
first:
  %x = add i32 %a, 1
  br label %second
}

; run: 1 => 8
define i32 @constant_and_equal_targets(i1 %c) {
entry:
  br i1 %c, label %next, label %next
next:
  %k = phi i32 [ 8, %entry ], [ 8, %entry ]
  br i1 false, label %trap, label %done
trap:
  unreachable
done:
  ret i32 %k
}

; A loop with two entries, one of which a constant condition cuts off.
define i32 @irreducible(i32 %a, i1 %c) {
entry:
  %never = and i1 %c, false
  br i1 %never, label %left, label %right
left:
  %l = phi i32 [ 1, %entry ], [ %halved, %right ]
  %less = sub i32 %l, 1
  br label %right
right:
  %r = phi i32 [ %a, %entry ], [ %less, %left ]
  %halved = lshr i32 %r, 1
  %more = icmp ugt i32 %halved, 5
  br i1 %more, label %left, label %done
done:
  ret i32 %r
}

; Empty blocks that jump in a circle must not hang the compiler.
define i32 @empty_loop(i8 %a) {
  %stuck = icmp eq i8 %a, 77
  br i1 %stuck, label %ping, label %done
ping:
  br label %pong
pong:
  br label %ping
done:
  ret i32 0
}

define <2 x i32> @vector_phi(<2 x i32> %v, i1 %c) {
entry:
  br i1 %c, label %swap, label %join
swap:
  %w = shufflevector <2 x i32> %v, <2 x i32> <i32 5, i32 6>, <2 x i32> <i32 3, i32 0>
  br label %join
join:
  %r = phi <2 x i32> [ <i32 1, i32 poison>, %entry ], [ %w, %swap ]
  ret <2 x i32> %r
}
