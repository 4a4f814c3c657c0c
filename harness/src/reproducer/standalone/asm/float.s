@ ---- Soft float ----

        .macro arithmetic operation
        aeabi sf, sf, f\operation
        libc sf, sf, __\operation\()sf3
9:      v\operation\().f32 s0, s0, s1
        bx lr
        aeabi df, df, d\operation
        libc df, df, __\operation\()df3
9:      v\operation\().f64 d0, d0, d1
        bx lr
        .endm

        arithmetic add
        arithmetic sub
        arithmetic mul
        arithmetic div

        .macro compare type, a, b
        vcmp.\type \a, \b
        vmrs APSR_nzcv, fpscr
        .endm

@ The run-time ABI's comparisons give 0 or 1.
        .macro predicate name, condition
        aeabi sf, si, fcmp\name
9:      compare f32, s0, s1
        b 1f
        aeabi df, si, dcmp\name
9:      compare f64, d0, d1
1:      mov r0, #0
        mov\condition r0, #1
        bx lr
        .endm

        predicate eq, eq
        predicate lt, mi
        predicate le, ls
        predicate gt, gt
        predicate ge, ge
        predicate un, vs

@ libgcc's give a negative number, 0 or a positive one,
@ and differ only in what they make of a NaN.
        .macro order type, a, b, unordered
        compare \type, \a, \b
        mov r0, #0
        movmi r0, #-1
        movgt r0, #1
        movvs r0, #\unordered
        b any_magnitude
        .endm

        libc sf, si, __eqsf2, __nesf2, __ltsf2, __lesf2, __cmpsf2
9:      order f32, s0, s1, 1
        libc df, si, __eqdf2, __nedf2, __ltdf2, __ledf2, __cmpdf2
9:      order f64, d0, d1, 1
        libc sf, si, __gtsf2, __gesf2
9:      order f32, s0, s1, -1
        libc df, si, __gtdf2, __gedf2
9:      order f64, d0, d1, -1
        libc sf, si, __unordsf2
9:      compare f32, s0, s1
        b 1f
        libc df, si, __unorddf2
9:      compare f64, d0, d1
1:      mov r0, #0
        movvs r0, #1
        bx lr

@ ---- Conversions ----

        aeabi sf, df, f2d
        libc sf, df, __extendsfdf2
9:      vcvt.f64.f32 d0, s0
        bx lr

        aeabi df, sf, d2f
        libc df, sf, __truncdfsf2
9:      vcvt.f32.f64 s0, d0
        bx lr

        .macro load_double register, high, low=0
        load r5, \low
        load r6, \high
        vmov \register, r5, r6
        .endm

@ Any result will do unless d0 lies strictly between two doubles, of which these are the words.
        .macro in_range below_high, below_low, above_high
        load_double d1, \below_high, \below_low
        compare f64, d0, d1
        ble any_result
        load_double d1, \above_high
        compare f64, d0, d1
        bge any_result
        .endm

        .macro to_word short, long, type, range:vararg
        aeabi sf, si, f2\short
        libc sf, si, \long\()sfsi
9:      vcvt.f64.f32 d0, s0
        b 9f
        aeabi df, si, d2\short
        libc df, si, \long\()dfsi
9:      in_range \range
        vcvt.\type\().f64 s0, d0
        vmov r0, s0
        bx lr
        .endm

        to_word iz, __fix, s32, 0xc1e00000, 0x00200000, 0x41e00000     @ -2^31 - 1 and 2^31
        to_word uiz, __fixuns, u32, 0xbff00000, 0, 0x41f00000          @ -1 and 2^32

        .macro from_word short, long, gives, type, result
        aeabi si, \gives, \short
        libc si, \gives, \long
9:      vmov s0, r0
        vcvt.\type \result, s0
        bx lr
        .endm

        from_word i2f, __floatsisf, sf, f32.s32, s0
        from_word ui2f, __floatunsisf, sf, f32.u32, s0
        from_word i2d, __floatsidf, df, f64.s32, d0
        from_word ui2d, __floatunsidf, df, f64.u32, d0

        .macro two_to_the_32 register
        load_double \register, 0x41f00000
        .endm

@ Splits d0, which is not negative, into r1:r0. Every step is exact.
        .macro split_double
        two_to_the_32 d1
        vdiv.f64 d2, d0, d1
        vcvt.u32.f64 s6, d2
        vcvt.f64.u32 d2, s6
        vmls.f64 d0, d2, d1
        vcvt.u32.f64 s0, d0
        vmov r0, s0
        vmov r1, s6
        .endm

        aeabi sf, di, f2ulz
        libc sf, di, __fixunssfdi
9:      vcvt.f64.f32 d0, s0
        b 9f
        aeabi df, di, d2ulz
        libc df, di, __fixunsdfdi
9:      in_range 0xbff00000, 0, 0x43f00000                             @ -1 and 2^64
        split_double
        bx lr

        aeabi sf, di, f2lz
        libc sf, di, __fixsfdi
9:      vcvt.f64.f32 d0, s0
        b 9f
        aeabi df, di, d2lz
        libc df, di, __fixdfdi
9:
double_to_long:
        in_range 0xc3e00000, 1, 0x43e00000                             @ under -2^63, and 2^63
        vmov r7, s1
        vabs.f64 d0, d0
        split_double
        negate64_if r7, r0, r1
        bx lr

@ r1:r0 as d0. Only the last addition rounds.
        .macro join_double type
        vmov d2, r0, r1
        vcvt.f64.u32 d0, s4
        vcvt.f64.\type d2, s5
        two_to_the_32 d1
        vmla.f64 d0, d2, d1
        .endm

@ If r5 says that r1:r0 has over 53 bits, its low bits become one sticky bit. Then the double is
@ exact, and the float is rounded only once.
        .macro join_float type
        cmp r5, #0
        lslsne r5, r0, #21
        bicne r0, r0, #0x0ff
        bicne r0, r0, #0x700
        orrne r0, r0, #0x800
        join_double \type
        vcvt.f32.f64 s0, d0
        bx lr
        .endm

        aeabi di, df, l2d
        libc di, df, __floatdidf
9:      join_double s32
        bx lr

        aeabi di, df, ul2d
        libc di, df, __floatundidf
9:      join_double u32
        bx lr

        aeabi di, sf, l2f
        libc di, sf, __floatdisf
9:      add r5, r1, #1 << 21
        lsr r5, r5, #22
        join_float s32

        aeabi di, sf, ul2f
        libc di, sf, __floatundisf
9:      lsr r5, r1, #21
        join_float u32

@ ---- <math.h> ----

@ A function of two floats, by way of its exact twin for doubles.
        .macro by_doubles body
        push {r4, lr}
        vcvt.f64.f32 d1, s1
        vcvt.f64.f32 d0, s0
        bl \body
        vcvt.f32.f64 s0, d0
        pop {r4, pc}
        .endm

@ Long division: subtracts the divisor times each power of two that fits, which is exact.
        libc sf, sf, fmodf
9:      by_doubles 9f
        libc df, df, fmod
9:      vmov r7, s1
        vabs.f64 d0, d0
        vabs.f64 d1, d1
        vsub.f64 d2, d0, d0             @ 0, unless the dividend is infinite or a NaN
        compare f64, d1, d2
        bgt 1f
        load_double d0, 0xfff80000      @ a negative NaN, which shows a lost `copysign`
        bx lr
1:      compare f64, d0, d1
        bmi 3f
        vmov.f64 d2, d1
        load_double d4, 0x3fe00000      @ 0.5
1:      vadd.f64 d3, d2, d2
        compare f64, d3, d0
        vmovls.f64 d2, d3
        bls 1b
2:      compare f64, d0, d2
        vsubge.f64 d0, d0, d2
        compare f64, d2, d1
        vmul.f64 d2, d2, d4
        bne 2b
3:      cmp r7, #0
        vneglt.f64 d0, d0
        bx lr

@ A number wins over any NaN, and -0 is less than +0.
        .macro pick second_wins, second_sign
        compare f64, d0, d0
        bvs 1f
        compare f64, d0, d1
        b\second_wins 1f
        bxne lr
        vmov r5, s3
        cmp r5, #0
        b\second_sign 1f
        bx lr
1:      vmov.f64 d0, d1
        bx lr
        .endm

        libc sf, sf, fminf, fminimum_numf
9:      by_doubles 9f
        libc df, df, fmin, fminimum_num
9:      pick gt, mi

        libc sf, sf, fmaxf, fmaximum_numf
9:      by_doubles 9f
        libc df, df, fmax, fmaximum_num
9:      pick mi, pl

@ The same, but a NaN wins.
        .macro pick_or_nan name, second_wins, second_sign
        libc sf, sf, \name\()f
9:      by_doubles 9f
        libc df, df, \name
9:      compare f64, d0, d1
        vaddvs.f64 d0, d0, d1
        bxvs lr
        pick \second_wins, \second_sign
        .endm

        pick_or_nan fminimum, gt, mi
        pick_or_nan fmaximum, mi, pl

        libc sf, sf, sqrtf
9:      vsqrt.f32 s0, s0
        bx lr
        libc df, df, sqrt
9:      vsqrt.f64 d0, d0
        bx lr

@ Splits d0 into its sign in r7, its magnitude in d1, and the whole number nearest to that in d0.
@ Adding 2^52 leaves no room for a fraction. d2 is 1.
nearest_whole:
        vmov r7, s1
        vabs.f64 d1, d0
        vmov.f64 d0, d1
        load_double d2, 0x43300000
        compare f64, d1, d2
        vaddmi.f64 d0, d0, d2
        vsubmi.f64 d0, d0, d2
        load_double d2, 0x3ff00000
        bx lr

@ Each corrects that number.
to_nearest_even:
        b 2f
towards_zero:
        compare f64, d0, d1
        vsubgt.f64 d0, d0, d2
        b 2f
downwards:
        cmp r7, #0
        bge towards_zero
        b 1f
upwards:
        cmp r7, #0
        blt towards_zero
1:      compare f64, d0, d1
        vaddmi.f64 d0, d0, d2
        b 2f
to_nearest_away:
        vsub.f64 d3, d1, d0
        vadd.f64 d3, d3, d3
        compare f64, d3, d2
        vaddeq.f64 d0, d0, d2
2:      vabs.f64 d0, d0
        cmp r7, #0
        vneglt.f64 d0, d0
        bx lr

        .macro rounding name, correction
        libc sf, sf, \name\()f
9:      by_doubles 9f
        libc df, df, \name
9:      mov r8, lr
        bl nearest_whole
        mov lr, r8
        b \correction
        .endm

        rounding rint, to_nearest_even
        rounding nearbyint, to_nearest_even
        rounding roundeven, to_nearest_even
        rounding trunc, towards_zero
        rounding floor, downwards
        rounding ceil, upwards
        rounding round, to_nearest_away

        .macro rounding_to_integer name, gives, correction
        libc sf, \gives, \name\()f
9:      vcvt.f64.f32 d0, s0
        b 9f
        libc df, \gives, \name
9:      mov r8, lr
        bl nearest_whole
        bl \correction
        mov lr, r8
        b double_to_long
        .endm

        rounding_to_integer lrint, si, to_nearest_even
        rounding_to_integer llrint, di, to_nearest_even
        rounding_to_integer lround, si, to_nearest_away
        rounding_to_integer llround, di, to_nearest_away

