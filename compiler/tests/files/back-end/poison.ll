; Poison may be any value, but once frozen it is one value, and it never traps.

; run: => 0
define i32 @frozen_undef() {
  %x = freeze i32 undef
  %zero = sub i32 %x, %x
  %r = lshr i32 %zero, 1
  ret i32 %r
}

; run: 0x7f7fffff => 0
define i32 @frozen_boolean_is_one_bit(float %x) {
  %poison = fptoui float %x to i1
  %frozen = freeze i1 %poison
  %wide = zext i1 %frozen to i32
  %r = lshr i32 %wide, 1
  ret i32 %r
}

; run: 1 200 => 0
define i64 @out_of_range(i64 %a, i32 %index) {
  %far = shl i64 %a, 4294967360
  %v = insertelement <2 x i64> zeroinitializer, i64 %far, i32 %index
  %w = insertelement <2 x i64> %v, i64 %a, i32 9
  %x = extractelement <2 x i64> %w, i32 %index
  %frozen = freeze i64 %x
  %r = and i64 %frozen, 0
  ret i64 %r
}
