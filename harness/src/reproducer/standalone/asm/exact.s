@ ---- What VFP cannot compute: half, bfloat, fp128, fma, and conversions of 128 bits ----

@ One method serves every format. The operands are added, bit by bit, to a fixed-point sum that
@ holds any product exactly, and that is rounded once. NaNs, infinities and the sign of a zero come
@ from doing the same operation on stand-ins: floats that are 0, 1, infinite or a NaN, with a sign.

        .set POINT, 33024               @ the bit of the sum that is worth 1
        .set SUM_WORDS, 2100

@ A number is four words of significand, the lowest first, then these. The exponent is that of its lowest bit.
        .set SIGN, 16
        .set EXPONENT, 20
        .set WIDTH, 24

        .pushsection .bss
        .balign 8
number_a: .space 32
number_b: .space 32
number_c: .space 32
sum:    .space 4*SUM_WORDS
sum_end:
        .popsection

@ The bits of the fraction in r1, and those of the exponent in r2.
        .macro format name
        mov r1, #FRACTION_\name
        mov r2, #EXPONENT_\name
        .endm

        .macro define_format name, fraction, exponent
        .set FRACTION_\name, \fraction
        .set EXPONENT_\name, \exponent
        .endm

        define_format hf, 10, 5
        define_format bf, 7, 8
        define_format sf, 23, 8
        define_format df, 52, 11
        define_format tf, 112, 15

@ Gives the bit in ip and the flags. Both of these change r3.
        .macro get_bit base, index
        lsr r3, \index, #5
        ldr ip, [\base, r3, lsl #2]
        and r3, \index, #31
        lsr ip, ip, r3
        ands ip, ip, #1
        .endm

        .macro set_bit base, index, bit
        and r3, \index, #31
        lsl ip, \bit, r3
        lsr r3, \index, #5
        ldr r3, [\base, r3, lsl #2]
        orr ip, ip, r3
        lsr r3, \index, #5
        str ip, [\base, r3, lsl #2]
        .endm

@ Takes apart the float that is stored in a number, and gives its stand-in.
        .macro unpack number, name, stand_in
        load r0, \number
        format \name
        bl unpack_number
        vmov \stand_in, r0
        .endm

unpack_number:
        push {r4-r6, lr}
        add r4, r1, r2
        get_bit r0, r4
        str ip, [r0, #SIGN]
        lsl r6, ip, #31
        mov r5, #0
1:      sub r4, r4, #1
        get_bit r0, r4
        orr r5, ip, r5, lsl #1
        cmp r4, r1
        bne 1b
        mov lr, #0
2:      sub r4, r4, #1
        get_bit r0, r4
        orr lr, lr, ip
        cmp r4, #0
        bne 2b
        mvn r3, #0
        lsl r2, r3, r2
        mvn r2, r2
        orrs ip, r5, lr
        orrne r6, r6, #0x3f800000
        cmp r5, r2
        orreq r6, r6, #0x40000000
        orreq r6, r6, lr, lsl #22
        cmp r5, #0
        moveq r5, #1
        moveq lr, #0
        movne lr, #1
        sub r5, r5, r2, lsr #1
        sub r5, r5, r1
        str r5, [r0, #EXPONENT]
        set_bit r0, r1, lr
        add r1, r1, lr
        str r1, [r0, #WIDTH]
        mov r0, r6
        pop {r4-r6, pc}

clear_sum:
        load r0, sum
        load r1, sum_end
        mov r2, #0
1:      str r2, [r0], #4
        cmp r0, r1
        bne 1b
        bx lr

@ Adds 2 to the power of r0, or subtracts it if r1 is 1.
add_power:
        add r0, r0, #POINT
        and r2, r0, #31
        mov r3, #1
        lsl r3, r3, r2
        lsr r0, r0, #5
        load r2, sum
        add r0, r2, r0, lsl #2
        load r2, sum_end
1:      ldr ip, [r0]
        cmp r1, #0
        bne 2f
        adds ip, ip, r3
        str ip, [r0], #4
        bxcc lr
        b 3f
2:      subs ip, ip, r3
        str ip, [r0], #4
        bxcs lr
3:      mov r3, #1
        cmp r0, r2
        bne 1b
        bx lr

@ Calls the routine at r3 for each bit that is set in the number at r0, with the bit's exponent
@ plus r1, and the number's sign, which r2 flips.
for_each_bit:
        push {r4-r8, lr}
        mov r4, r0
        mov r8, r3
        ldr r5, [r4, #WIDTH]
        ldr r6, [r4, #EXPONENT]
        add r6, r6, r1
        ldr r7, [r4, #SIGN]
        eor r7, r7, r2
1:      subs r5, r5, #1
        poplo {r4-r8, pc}
        get_bit r4, r5
        add r0, r6, r5
        mov r1, r7
        blxne r8
        b 1b

        .macro add_number number, flip=0, each=add_power
        load r0, \number
        mov r1, #0
        mov r2, #\flip
        load r3, \each+THUMB_ONLY
        bl for_each_bit
        .endm

@ Like add_power, but times the second number.
add_multiple:
        mov r2, r1
        mov r1, r0
        load r0, number_b
        load r3, add_power+THUMB_ONLY
        b for_each_bit

@ Gives the highest bit that is set in r0, or -1.
highest_bit:
        load r1, sum
        load r0, SUM_WORDS-1
1:      ldr r2, [r1, r0, lsl #2]
        cmp r2, #0
        bne 2f
        subs r0, r0, #1
        bhs 1b
        bx lr
2:      clz r2, r2
        rsb r2, r2, #31
        add r0, r2, r0, lsl #5
        bx lr

@ Makes the sum its own magnitude, and gives the sign that it had.
take_sign:
        get r0, sum_end-4
        lsrs r0, r0, #31
        bxeq lr
        load r1, sum
        load r2, sum_end
        cmp r0, #0                      @ no borrow
1:      ldr r3, [r1]
        mvn r3, r3
        adcs r3, r3, #0
        str r3, [r1], #4
        teq r1, r2
        bne 1b
        bx lr

@ Rounds the sum to the format in r1 and r2, unless the stand-in in s0 is not finite. Gives the
@ result in r0 to r3, and its start in d0.
pack:
        push {r4-r11, lr}
        mov r4, r1
        mov r5, r2
        mvn r6, #0
        lsl r6, r6, r5
        mvn r6, r6                      @ the exponent of an infinity
        load r7, POINT+1
        sub r7, r7, r6, lsr #1
        sub r7, r7, r4                  @ the lowest bit of a subnormal number
        load r8, sum
        load r9, number_c
        mov r0, #0
        mov r1, #0
        strd r0, r1, [r9]
        strd r0, r1, [r9, #8]
        vmov r0, s0
        lsr r10, r0, #31
        ubits r1, r0, 23, 8
        cmp r1, #0xff
        bne 1f
        ubits r0, r0, 22, 1
        sub r1, r4, #1
        set_bit r9, r1, r0
        b 6f
1:      bl take_sign
        mov r11, r0
        bl highest_bit
        cmp r0, #0
        movge r10, r11
        sub r11, r0, r4
        cmp r11, r7
        movlt r11, r7
        sub r1, r11, #1
        get_bit r8, r1
        beq 4f
        get_bit r8, r11
2:      bne 3f
        subs r1, r1, #1
        blo 4f
        get_bit r8, r1
        b 2b
3:      sub r0, r11, #POINT             @ over a half, or a half after an odd bit
        mov r1, #0
        bl add_power
        bl highest_bit
        sub r0, r0, r4
        cmp r0, r11
        movgt r11, r0
4:      add r1, r11, r4
        get_bit r8, r1
        sub r0, r11, r7
        add r0, r0, ip
        cmp r0, r6
        bhs 6f
        mov r6, r0
        mov r1, #0
5:      add r2, r11, r1
        get_bit r8, r2
        mov r0, ip
        set_bit r9, r1, r0
        add r1, r1, #1
        cmp r1, r4
        bne 5b
6:      lsl r10, r10, r5
        orr r6, r6, r10
7:      and r0, r6, #1
        set_bit r9, r4, r0
        add r4, r4, #1
        lsrs r6, r6, #1
        bne 7b
        ldm r9, {r0-r3}
        vmov d0, r0, r1
        pop {r4-r11, pc}

@ Starts a body with its one operand of this format, and its stand-in in s0.
        .macro one_operand name
        push {r4, lr}
        load ip, number_a
        .ifc \name, tf
        stm ip, {r0-r3}
        .else
        vstm ip, {s0, s1}
        .endif
        unpack number_a, \name, s0
        bl clear_sum
        .endm

        .macro end_with name
        format \name
        pop {r4, lr}
        b pack
        .endm

@ ---- Conversions ----

        .macro convert from, to
9:      one_operand \from
        add_number number_a
        end_with \to
        .endm

@ These came before the hard-float ABI, so they use core registers.
        .macro half_conversion from, to, names:vararg
        .irp name, \names
        helper \name
        .endr
        way_in \from, si, 1
        convert \from, \to
        .endm

        half_conversion hf, sf, __aeabi_h2f, __gnu_h2f_ieee, __extendhfsf2
        half_conversion sf, hf, __aeabi_f2h, __gnu_f2h_ieee, __truncsfhf2
        half_conversion df, hf, __aeabi_d2h, __gnu_d2h_ieee, __truncdfhf2

@ No standard says where these give their 16 bits, so the result is in both r0 and s0.
        .macro narrow from, to
        helper __trunc\from\to\()2
        way_in \from, si, 0, 1
9:      push {r4, lr}
        bl 9f
        put r0, saved_s0
        pop {r4, pc}
        convert \from, \to
        .endm

        narrow tf, hf
        narrow tf, bf
        narrow df, bf
        narrow sf, bf

        .irp from, hf, sf, df
        libc \from, tf, __extend\from\()tf2
        convert \from, tf
        .endr

        .irp to, sf, df
        libc tf, \to, __trunctf\to\()2
        convert tf, \to
        .endr

@ The integer is made 128 bits wide, and its sign bit is worth a negative number.
        .macro from_integer name, from, to, is_signed
        libc \from, \to, \name
9:      push {r4, lr}
        .if WORDS_\from == 1
        asr r1, r0, #31
        .endif
        .if WORDS_\from < 4
        asr r2, r1, #31
        mov r3, r2
        .endif
        load ip, number_a
        stm ip, {r0-r3}
        lsr r4, r3, #31
        mov r0, #0
        mov r1, #0
        mov r2, #32*WORDS_\from
        add ip, ip, #SIGN
        stm ip, {r0-r2}
        vmov s0, r0
        bl clear_sum
        add_number number_a
        .if \is_signed
        mov r0, #32*WORDS_\from
        movs r1, r4
        blne add_power
        .endif
        end_with \to
        .endm

        from_integer __floatsitf, si, tf, 1
        from_integer __floatditf, di, tf, 1
        from_integer __floattitf, ti, tf, 1
        from_integer __floatunsitf, si, tf, 0
        from_integer __floatunditf, di, tf, 0
        from_integer __floatuntitf, ti, tf, 0
        .irp to, sf, df
        from_integer __floatti\to, ti, \to, 1
        from_integer __floatunti\to, ti, \to, 0
        .endr

@ Out of range, any result will do.
        .macro to_integer from, to
        libc \from, \to, __fix\from\to, __fixuns\from\to
9:      one_operand \from
        b integer_part
        .endm

        to_integer tf, si
        to_integer tf, di
        to_integer tf, ti
        to_integer sf, ti
        to_integer df, ti

integer_part:
        add_number number_a
        bl take_sign
        mov r4, r0
        load ip, sum+POINT/8
        ldm ip, {r0-r3}
        negate128_if r4, r0, r1, r2, r3
        pop {r4, pc}

@ ---- Arithmetic ----

@ The stand-ins go to s0 and s1.
        .macro two_quads
        push {r4, lr}
        get r4, saved_sp
        bl unpack_quads
        .endm

unpack_quads:
        push {r4, lr}
        load ip, number_a
        stm ip, {r0-r3}
        ldm r4, {r0-r3}
        swap_words tf
        load ip, number_b
        stm ip, {r0-r3}
        unpack number_a, tf, s0
        unpack number_b, tf, s1
        pop {r4, lr}
        b clear_sum

        .macro sum_of operation, flip
        libc tf, tf, __\operation\()tf3
9:      two_quads
        v\operation\().f32 s0, s0, s1
        add_number number_a
        add_number number_b, \flip
        end_with tf
        .endm

        sum_of add, 0
        sum_of sub, 1

        libc tf, tf, __multf3
9:      two_quads
        vmul.f32 s0, s0, s1
        add_number number_a, 0, add_multiple
        end_with tf

@ Long division of the magnitudes, to 116 bits and one for a remainder.
        libc tf, tf, __divtf3
9:      two_quads
        vdiv.f32 s0, s0, s1
        vmov r4, s0
        ubits r0, r4, 23, 8
        cmp r0, #0x7f
        bne 3f
        mov r0, #0
        put r0, number_a+SIGN
        put r0, number_b+SIGN
        add_number number_b
        bl highest_bit
        mov r5, r0
        bl clear_sum
        add_number number_a
        bl highest_bit
        sub r5, r0, r5
        sub r5, r5, #116
        load r6, number_a
        mov r0, #0
        mov r1, #0
        strd r0, r1, [r6]
        strd r0, r1, [r6, #8]
        lsr r4, r4, #31
        mov r7, #117
        add r0, r6, #SIGN
        stm r0, {r4, r5, r7}
        mov r7, #116
1:      add r0, r5, r7
        mov r1, #1
        bl add_multiple
        get r0, sum_end-4
        mvn r0, r0
        lsrs r8, r0, #31
        addeq r0, r5, r7
        moveq r1, #0
        bleq add_multiple
        set_bit r6, r7, r8
        subs r7, r7, #1
        bne 1b
        bl highest_bit
        mvn r0, r0
        lsr r0, r0, #31
        set_bit r6, r7, r0
        bl clear_sum
        add_number number_a
3:      end_with tf

@ Leaves two floats in s0 and s1 that compare as the operands do.
compare_quads:
        two_quads
        vadd.f32 s2, s0, s1
        vsub.f32 s2, s2, s2
        compare f32, s2, s2
        popvs {r4, pc}                  @ one is not finite, so the stand-ins will do
        add_number number_a
        add_number number_b, 1
        bl highest_bit
        add r1, r0, #1
        get r0, sum_end-4
        orr r1, r1, r0
        vmov s0, r1
        vcvt.f32.s32 s0, s0
        vmov.f32 s1, s2
        pop {r4, pc}

        .macro order_quads unordered, names:vararg
        libc tf, si, \names
9:      mov r9, lr
        bl compare_quads
        mov lr, r9
        order f32, s0, s1, \unordered
        .endm

        order_quads 1, __eqtf2, __netf2, __lttf2, __letf2, __cmptf2
        order_quads -1, __gttf2, __getf2

        libc tf, si, __unordtf2
9:      two_quads
        compare f32, s0, s1
        mov r0, #0
        movvs r0, #1
        pop {r4, pc}

        .macro fused name, a, b, c
        push {r4, lr}
        store_number \a, number_a
        store_number \b, number_b
        store_number \c, number_c
        unpack number_a, \name, s1
        unpack number_b, \name, s2
        unpack number_c, \name, s0
        vmla.f32 s0, s1, s2
        bl clear_sum
        add_number number_a, 0, add_multiple
        add_number number_c
        end_with \name
        .endm

        .macro store_number singles, number
        load ip, \number
        vstm ip, {\singles}
        .endm

        libc sf, sf, fmaf
9:      fused sf, s0, s1, s2

        libc df, df, fma
9:      .if !HARD_FLOAT
        get r4, saved_sp
        vldr d2, [r4]
        .endif
        fused df, s0-s1, s2-s3, s4-s5

