; A folded condition in a branch is never a value: trees short-circuit.

declare void @notify(i32)

; folded: cmp bls
; unfolded: cmp movhi tst beq
define i32 @compare(i32 %a, i32 %b) {
  %c = icmp ugt i32 %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; The compare moves down past the call.
; folded: sub bl cmp bne add add
define i32 @across_a_call(i32 %a, i32 %b) {
  %c = icmp eq i32 %a, %b
  call void @notify(i32 %b)
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; The compare moves past the store, but the load does not.
; folded: ldr str cmp ble
define i32 @across_a_store(ptr %p, i32 %a) {
  %old = load i32, ptr %p
  %c = icmp sgt i32 %old, %a
  store i32 %a, ptr %p
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: lsl cmp bge
; run: 0x1ff 0x200 => 1
define i32 @narrow(i8 %a, i8 %b) {
  %c = icmp slt i8 %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: cmp cmpeq bhs
define i32 @unsigned_long(i64 %a, i64 %b) {
  %c = icmp ult i64 %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; Only LT and GE are valid after sbcs, so the operands swap.
; folded: cmp sbcs bge
; run: 5 4 => 1
define i32 @signed_long(i64 %a, i64 %b) {
  %c = icmp sgt i64 %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: vcmp.f64 vmrs bmi ble
define i32 @two_conditions(double %x, double %y) {
  %c = fcmp one double %x, %y
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: tst beq
define i32 @always_true_leaf(float %x, i32 %a) {
  %always = fcmp true float %x, %x
  %odd = trunc i32 %a to i1
  %c = and i1 %always, %odd
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: tst beq tst beq
; unfolded: and and and tst beq
; run: 3 2 => 0
define i32 @both(i32 %a, i64 %b) {
  %p = trunc i32 %a to i1
  %q = trunc i64 %b to i1
  %c = and i1 %p, %q
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; folded: tst bne cmp bne
define i32 @either(i32 %a, i32 %b) {
  %p = trunc i32 %a to i1
  %q = icmp eq i32 %b, 0
  %c = or i1 %p, %q
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; (p & q) | r
; folded: cmp bge cmp blt cmp bne
define i32 @in_range_or_zero(i32 %low, i32 %a, i32 %high) {
  %p = icmp slt i32 %low, %a
  %q = icmp slt i32 %a, %high
  %r = icmp eq i32 %a, 0
  %pq = and i1 %p, %q
  %c = or i1 %pq, %r
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; (p | q) & (r | s)
; folded: tst bne tst beq tst bne tst beq
define i32 @two_choices(i32 %a, i32 %b, i32 %d, i32 %e) {
  %p = trunc i32 %a to i1
  %q = trunc i32 %b to i1
  %r = trunc i32 %d to i1
  %s = trunc i32 %e to i1
  %pq = or i1 %p, %q
  %rs = or i1 %r, %s
  %c = and i1 %pq, %rs
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; Both exits to %join must fill the phi.
; run: 0 7 => 7
; run: 7 0 => 0
; run: 7 2 => 9
define i32 @early_exit_to_a_phi(i32 %a, i32 %b) {
entry:
  %p = icmp eq i32 %a, 0
  %q = icmp eq i32 %b, 0
  %c = or i1 %p, %q
  br i1 %c, label %join, label %add
add:
  %sum = add i32 %a, %b
  br label %join
join:
  %r = phi i32 [ %b, %entry ], [ %sum, %add ]
  ret i32 %r
}
