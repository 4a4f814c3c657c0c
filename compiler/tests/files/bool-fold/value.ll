; A folded tree as a value is masked once, and only if it may be more than 0 or 1.

; folded: cmp movne
define i32 @compare(i32 %a) {
  %c = icmp ne i32 %a, 3
  %r = zext i1 %c to i32
  ret i32 %r
}

; folded: orr orr and
; unfolded: and and and orr orr
; run: 2 4 6 => 0
define i32 @unsafe_chain(i32 %a, i32 %b, i32 %c) {
  %p = trunc i32 %a to i1
  %q = trunc i32 %b to i1
  %r = trunc i32 %c to i1
  %pq = or i1 %p, %q
  %any = or i1 %pq, %r
  %result = zext i1 %any to i32
  ret i32 %result
}

; An and with one safe side needs no mask.
; folded: cmp movgt and
; run: 7 1 => 1
define i32 @safe_by_and(i32 %a, i32 %b) {
  %p = trunc i32 %a to i1
  %q = icmp sgt i32 %b, 0
  %both = and i1 %p, %q
  %r = zext i1 %both to i32
  ret i32 %r
}

; The or is not folded, since a store is no consumer, but its operands are.
; folded: orr and strb
define void @stored(ptr %out, i32 %a, i32 %b) {
  %p = trunc i32 %a to i1
  %q = trunc i32 %b to i1
  %c = or i1 %p, %q
  store i1 %c, ptr %out
  ret void
}
