@ The functions that compilers call without being asked to, in place of libgcc and libc.
@ qemu-arm's `-cpu max` has VFP and division whatever the target, which keeps them short.

@ The way in to the body at the next label 9, which finds integers in r0 to r3, the first stack
@ argument in r4, and floats in s0 and s1 or d0 and d1. It may change any core register and d0 to
@ d7. `gives` is the number of words of its result in r0 and up, or `float` for s0 or d0.
        .macro way_in gives, is_aeabi
        push {r3-r11, lr}
        ldr r4, [sp, #40]
        vpush {d0-d7}
        .if \is_aeabi || !HARD_FLOAT
        vmov d0, r0, r1
        vmov d1, r2, r3
        .endif
        bl 9f
        .ifc \gives, float
        vmov r0, r1, d0
        .set result_words, 2
        .else
        .set result_words, \gives
        .endif
        @ A compiler may assume that the run-time ABI's helpers leave the FPU alone.
        vpop {d0-d7}
        .if !\is_aeabi && HARD_FLOAT
        .irp n, 0, 1, 2, 3, 8, 9, 10, 11, 12, 13, 14, 15
        vmov.i8 q\n, #JUNK & 0xff
        .endr
        .ifc \gives, float
        vmov d0, r0, r1
        .endif
        .endif
        load ip, JUNK
        msr APSR_nzcvq, ip
        .irp n, 0, 1, 2, 3
        .if \n >= result_words
        mov r\n, ip
        .endif
        .endr
        add sp, sp, #4
        pop {r4-r11, pc}
        .endm

@ The names of the next body. The run-time ABI's always pass floats in core registers.
        .macro aeabi gives, names:vararg
        .irp name, \names
        function __aeabi_\name
        .endr
        way_in \gives, 1
        .endm

        .macro libc gives, names:vararg
        .irp name, \names
        function \name
        .endr
        way_in \gives, 0
        .endm

        .text
        function abort
        function __stack_chk_fail
        function __stack_chk_fail_local
        function __aeabi_unwind_cpp_pr0
        function __aeabi_unwind_cpp_pr1
        function __aeabi_unwind_cpp_pr2
trap:   bkpt #0

        .global __stack_chk_guard
__stack_chk_guard: .word 0x5a17c0de

@ ---- Division ----

        .macro divide32 instruction
        cmp r1, #0
        beq trap
        \instruction r5, r0, r1
        mls r1, r5, r1, r0
        mov r0, r5
        .endm

        .macro negate64 low, high
        rsbs \low, \low, #0
        rsc \high, \high, #0
        .endm

        aeabi 2, idivmod, idiv
        libc 1, __divsi3
9:      divide32 sdiv
        bx lr

        aeabi 2, uidivmod, uidiv
        libc 1, __udivsi3
9:      divide32 udiv
        bx lr

        libc 1, __modsi3
9:      divide32 sdiv
        mov r0, r1
        bx lr

        libc 1, __umodsi3
9:      divide32 udiv
        mov r0, r1
        bx lr

        libc 1, __divmodsi4
9:      divide32 sdiv
        b 1f
        libc 1, __udivmodsi4
9:      divide32 udiv
1:      cmp r2, #0
        strne r1, [r2]
        bx lr

@ r1:r0 by r3:r2, one bit at a time. The quotient is in r1:r0, the remainder in r3:r2.
        aeabi 4, uldivmod
        libc 2, __udivdi3
9:
udivide64:
        orrs r5, r2, r3
        beq trap
        mov r5, #0
        mov r6, #0
        mov r7, #64
1:      adds r0, r0, r0
        adcs r1, r1, r1
        adcs r5, r5, r5
        adc r6, r6, r6
        subs r8, r5, r2
        sbcs r9, r6, r3
        movhs r5, r8
        movhs r6, r9
        orrhs r0, r0, #1
        subs r7, r7, #1
        bne 1b
        mov r2, r5
        mov r3, r6
        bx lr

        .macro negate64_if sign, low, high
        cmp \sign, #0
        bge 2f
        negate64 \low, \high
2:
        .endm

        aeabi 4, ldivmod
        libc 2, __divdi3
9:
sdivide64:
        push {r4, lr}
        mov r10, r1
        eor r11, r1, r3
        negate64_if r1, r0, r1
        negate64_if r3, r2, r3
        bl udivide64
        negate64_if r11, r0, r1
        negate64_if r10, r2, r3
        pop {r4, pc}

        .macro remainder64 divide
        push {r4, lr}
        bl \divide
        mov r0, r2
        mov r1, r3
        pop {r4, pc}
        .endm

        libc 2, __moddi3
9:      remainder64 sdivide64
        libc 2, __umoddi3
9:      remainder64 udivide64

        .macro divmod64 divide
        push {r4, lr}
        bl \divide
        cmp r4, #0
        stmne r4, {r2, r3}
        pop {r4, pc}
        .endm

        libc 2, __divmoddi4
9:      divmod64 sdivide64
        libc 2, __udivmoddi4
9:      divmod64 udivide64

@ ---- Multiplication, shifts and counts ----

        aeabi 2, lmul
        libc 2, __muldi3
9:      mul r5, r0, r3
        mla r5, r1, r2, r5
        umull r0, r1, r2, r0
        add r1, r1, r5
        bx lr

        libc 1, __mulosi4
9:      smull r0, r5, r1, r0
        subs r5, r5, r0, asr #31
        movne r5, #1
        str r5, [r2]
        bx lr

@ The product overflows if its upper half, r8:r7, is not the sign of its lower half.
        libc 2, __mulodi4
9:      umull r5, r6, r0, r2
        mov r7, #0
        umlal r6, r7, r0, r3
        mov r8, #0
        umlal r6, r8, r1, r2
        umaal r7, r8, r1, r3
        cmp r1, #0
        bge 1f
        subs r7, r7, r2
        sbc r8, r8, r3
1:      cmp r3, #0
        bge 1f
        subs r7, r7, r0
        sbc r8, r8, r1
1:      subs r7, r7, r6, asr #31
        cmpeq r8, r6, asr #31
        movne r7, #1
        str r7, [r4]
        mov r0, r5
        mov r1, r6
        bx lr

@ NEON shifts to the right by a negative amount.
        .macro shift64 type
        vmov d0, r0, r1
        vdup.32 d1, r2
        vshl.\type d0, d0, d1
        vmov r0, r1, d0
        bx lr
        .endm

        aeabi 2, llsl
        libc 2, __ashldi3
9:      shift64 u64

        aeabi 2, llsr
        libc 2, __lshrdi3
9:      rsb r2, r2, #0
        shift64 u64

        aeabi 2, lasr
        libc 2, __ashrdi3
9:      rsb r2, r2, #0
        shift64 s64

        libc 1, __ctzsi2
9:      rbit r0, r0
        b 9f
        libc 1, __clzsi2
9:      clz r0, r0
        bx lr

        libc 1, __ctzdi2
9:      rbit r2, r0
        rbit r0, r1
        mov r1, r2
        b 9f
        libc 1, __clzdi2
9:      cmp r1, #0
        clzne r0, r1
        clzeq r0, r0
        addeq r0, r0, #32
        bx lr

        libc 1, __popcountsi2
9:      mov r1, #0
        b 9f
        libc 1, __popcountdi2
9:      vmov d0, r0, r1
        vcnt.8 d0, d0
        vpaddl.u8 d0, d0
        vpaddl.u16 d0, d0
        vpaddl.u32 d0, d0
        vmov r0, s0
        bx lr

@ ---- Soft float ----

        .macro arithmetic operation
        aeabi float, f\operation
        libc float, __\operation\()sf3
9:      v\operation\().f32 s0, s0, s1
        bx lr
        aeabi float, d\operation
        libc float, __\operation\()df3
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
        aeabi 1, fcmp\name
9:      compare f32, s0, s1
        b 1f
        aeabi 1, dcmp\name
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

@ libgcc's give -1, 0 or 1, and differ only in what they make of a NaN.
        .macro order type, a, b, less, equal, greater, unordered
        compare \type, \a, \b
        mov r0, #\equal
        movmi r0, #\less
        movgt r0, #\greater
        movvs r0, #\unordered
        bx lr
        .endm

        libc 1, __eqsf2, __nesf2, __ltsf2, __lesf2, __cmpsf2
9:      order f32, s0, s1, -1, 0, 1, 1
        libc 1, __eqdf2, __nedf2, __ltdf2, __ledf2, __cmpdf2
9:      order f64, d0, d1, -1, 0, 1, 1
        libc 1, __gtsf2, __gesf2
9:      order f32, s0, s1, -1, 0, 1, -1
        libc 1, __gtdf2, __gedf2
9:      order f64, d0, d1, -1, 0, 1, -1
        libc 1, __unordsf2
9:      order f32, s0, s1, 0, 0, 0, 1
        libc 1, __unorddf2
9:      order f64, d0, d1, 0, 0, 0, 1

@ ---- Conversions ----

        aeabi float, f2d
        libc float, __extendsfdf2
9:      vcvt.f64.f32 d0, s0
        bx lr

        aeabi float, d2f
        libc float, __truncdfsf2
9:      vcvt.f32.f64 s0, d0
        bx lr

        .macro to_word short, long, type, source
        aeabi 1, \short
        libc 1, \long
9:      vcvt.\type s0, \source
        vmov r0, s0
        bx lr
        .endm

        to_word f2iz, __fixsfsi, s32.f32, s0
        to_word f2uiz, __fixunssfsi, u32.f32, s0
        to_word d2iz, __fixdfsi, s32.f64, d0
        to_word d2uiz, __fixunsdfsi, u32.f64, d0

        .macro from_word short, long, type, result
        aeabi float, \short
        libc float, \long
9:      vmov s0, r0
        vcvt.\type \result, s0
        bx lr
        .endm

        from_word i2f, __floatsisf, f32.s32, s0
        from_word ui2f, __floatunsisf, f32.u32, s0
        from_word i2d, __floatsidf, f64.s32, d0
        from_word ui2d, __floatunsidf, f64.u32, d0

        .macro two_to_the_32 register
        mov r5, #0
        load r6, 0x41f00000
        vmov \register, r5, r6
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

        aeabi 2, f2ulz
        libc 2, __fixunssfdi
9:      vcvt.f64.f32 d0, s0
        b 9f
        aeabi 2, d2ulz
        libc 2, __fixunsdfdi
9:      split_double
        bx lr

        aeabi 2, f2lz
        libc 2, __fixsfdi
9:      vcvt.f64.f32 d0, s0
        b 9f
        aeabi 2, d2lz
        libc 2, __fixdfdi
9:      vmov r7, s1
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
        bfcne r0, #0, #11
        orrne r0, r0, #0x800
        join_double \type
        vcvt.f32.f64 s0, d0
        bx lr
        .endm

        aeabi float, l2d
        libc float, __floatdidf
9:      join_double s32
        bx lr

        aeabi float, ul2d
        libc float, __floatundidf
9:      join_double u32
        bx lr

        aeabi float, l2f
        libc float, __floatdisf
9:      add r5, r1, #1 << 21
        lsr r5, r5, #22
        join_float s32

        aeabi float, ul2f
        libc float, __floatundisf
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
        libc float, fmodf
9:      by_doubles 9f
        libc float, fmod
9:      vmov r5, s1
        vabs.f64 d0, d0
        vabs.f64 d1, d1
        vsub.f64 d2, d0, d0             @ 0, unless the dividend is infinite or a NaN
        compare f64, d1, d2
        bgt 1f
        vmov.i8 d0, #0xff               @ a NaN
        bx lr
1:      compare f64, d0, d1
        bmi 3f
        vmov.f64 d2, d1
        vmov.f64 d4, #0.5
1:      vadd.f64 d3, d2, d2
        compare f64, d3, d0
        vmovls.f64 d2, d3
        bls 1b
2:      compare f64, d0, d2
        vsubge.f64 d0, d0, d2
        compare f64, d2, d1
        vmul.f64 d2, d2, d4
        bne 2b
3:      cmp r5, #0
        vneglt.f64 d0, d0
        bx lr

@ A number wins over any NaN, and -0 is less than +0.
        .macro pick second_wins, merge_signs
        compare f64, d0, d0
        bvs 1f
        compare f64, d0, d1
        b\second_wins 1f
        bxne lr
        \merge_signs d0, d0, d1
        bx lr
1:      vmov.f64 d0, d1
        bx lr
        .endm

        libc float, fminf, fminimum_numf
9:      by_doubles 9f
        libc float, fmin, fminimum_num
9:      pick gt, vorr

        libc float, fmaxf, fmaximum_numf
9:      by_doubles 9f
        libc float, fmax, fmaximum_num
9:      pick mi, vand

@ ---- <string.h> ----

        aeabi 0, memcpy, memcpy4, memcpy8, memmove, memmove4, memmove8
        libc 1, memcpy, memmove
9:      cmp r0, r1
        bhi 2f
        mov r5, r0
1:      subs r2, r2, #1
        bxlo lr
        ldrb r3, [r1], #1
        strb r3, [r5], #1
        b 1b
2:      subs r2, r2, #1
        bxlo lr
        ldrb r3, [r1, r2]
        strb r3, [r0, r2]
        b 2b

@ The run-time ABI has the size before the value.
        aeabi 0, memclr, memclr4, memclr8
9:      mov r2, #0
        b 9f
        aeabi 0, memset, memset4, memset8
9:      mov r3, r1
        mov r1, r2
        mov r2, r3
        b 9f
        libc 1, memset
9:      subs r2, r2, #1
        bxlo lr
        strb r1, [r0, r2]
        b 9b

        libc 1, memcmp, bcmp
9:      mov r5, r0
        mov r0, #0
1:      subs r2, r2, #1
        bxlo lr
        ldrb r0, [r5], #1
        ldrb r3, [r1], #1
        subs r0, r0, r3
        beq 1b
        bx lr

        libc 1, strlen
9:      mov r1, r0
        mvn r0, #0
1:      add r0, r0, #1
        ldrb r2, [r1, r0]
        cmp r2, #0
        bne 1b
        bx lr
