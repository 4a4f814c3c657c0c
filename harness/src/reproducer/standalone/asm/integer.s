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

@ Weak, so that the compiler's own runtime wins.
        .macro helper name
        .weak \name
        .type \name, %function
\name:
        .endm

@ The names of the next body. The run-time ABI's always pass floats in core registers.
        .macro aeabi gives, names:vararg
        .irp name, \names
        helper __aeabi_\name
        .endr
        way_in \gives, 1
        .endm

        .macro libc gives, names:vararg
        .irp name, \names
        helper \name
        .endr
        way_in \gives, 0
        .endm

        .text
        helper abort
        helper raise
        helper __stack_chk_fail
        helper __stack_chk_fail_local
        helper __aeabi_unwind_cpp_pr0
        helper __aeabi_unwind_cpp_pr1
        helper __aeabi_unwind_cpp_pr2
trap:   bkpt #0

        .weak __stack_chk_guard
__stack_chk_guard: .word 0xff0a0d00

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

