; The low add stays for its carry, though only the high word is used.
; folded: adds adc
; run: 0xffffffff 1 => 1
define i32 @only_the_high_word(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  %high = lshr i64 %sum, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}

; folded: ldr ldrb
define i32 @only_a_volatile_load_stays(ptr %p) {
  %r = load i32, ptr %p
  %dead = load i16, ptr %p
  %kept = load volatile i8, ptr %p
  %unused = icmp eq i16 %dead, 0
  ret i32 %r
}

; The two zeros are different constants.
; run: => 0x8000000000000000
define <2 x float> @both_zeros() {
  %plus = fadd float 0.0, 0.0
  %minus = fadd float -0.0, -0.0
  %v = insertelement <2 x float> poison, float %plus, i32 0
  %r = insertelement <2 x float> %v, float %minus, i32 1
  ret <2 x float> %r
}
