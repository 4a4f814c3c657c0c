@ The functions that compilers call without being asked to, in place of libgcc and libc.
@ Each is as hostile as its specification allows. qemu-arm has VFP whatever the target, which
@ keeps them short.

@ The types of arguments and results have libgcc's names. One has so many words, of which a
@ big-endian caller has swapped the first pair (1), the second pair (2), or all four (4).
        .macro mode name, words, swapped=0, is_float=0
        .set WORDS_\name, \words
        .set SWAPPED_\name, \swapped
        .set IS_FLOAT_\name, \is_float
        .endm

        mode void, 0
        mode hf, 1
        mode bf, 1
        mode si, 1
        mode di, 2, 1|2
        mode ti, 4, 4
        mode sf, 1, 0, 1
        mode df, 2, 1|2, 1
        mode tf, 4, 4
        mode si_si, 2
        mode si_di, 4, 2
        mode di_si, 3, 1
        mode di_di, 4, 1|2

        .macro swap_words mode
        .if SWAPPED_\mode & 1
        swap_pair r0, r1
        .endif
        .if SWAPPED_\mode & 2
        swap_pair r2, r3
        .endif
        .if SWAPPED_\mode & 4
        swap_quad r0, r1, r2, r3
        .endif
        .endm

@ The way in to the body at the next label 9, which finds integers in r0 to r3 with the lowest word
@ first, the first stack argument in r4, and floats in s0 and s1 or d0 and d1. It may change any
@ register, and leaves its result in r0 and up, s0 or d0.
        .macro way_in takes, gives, is_aeabi, keeps_vfp=0
        save_registers
        bl begin_helper
        swap_words \takes
        .if \is_aeabi || !HARD_FLOAT
        vmov d0, r0, r1
        vmov d1, r2, r3
        .endif
        bl 9f
        .if IS_FLOAT_\gives
        vmov r0, r1, d0
        .endif
        .if IS_FLOAT_\gives && !\is_aeabi && HARD_FLOAT
        load r4, saved_s0
        .else
        swap_words \gives
        load r4, saved_r0
        .endif
        mov r5, #WORDS_\gives
        mov r6, #\keeps_vfp
        b end_helper
        .endm

@ Weak, so that the compiler's own runtime wins.
        .macro helper name
        .weak \name
        .type \name, %function
\name:
        .endm

@ The names of the next body. The run-time ABI's always pass floats in core registers.
        .macro aeabi takes, gives, names:vararg
        .irp name, \names
        helper __aeabi_\name
        .endr
        way_in \takes, \gives, 1
        .endm

@ The run-time ABI promises that these leave the floating-point registers alone.
        .macro aeabi_core takes, gives, names:vararg
        .irp name, \names
        helper __aeabi_\name
        .endr
        way_in \takes, \gives, 1, 1
        .endm

        .macro libc takes, gives, names:vararg
        .irp name, \names
        helper \name
        .endr
        way_in \takes, \gives, 0
        .endm

@ Checks a helper's own access, and keeps r0 to r11.
        .macro accesses direction, address, size
        push {r0-r8, lr}
        mov ip, \size
        mov r4, \address
        mov r5, #\direction
        mov r6, ip
        bl check_helper_access
        pop {r0-r8, lr}
        .endm

        .text
begin_helper:
        mov r10, lr
        text r8, "a call to a runtime helper"
        bl check_call_state
        blame 1
        load ip, saved_r0
        ldm ip, {r0-r3}
        get r4, saved_sp
        ldr r4, [r4]
        bx r10

@ The result is r5 words from r0 up, and belongs at r4. r6 is 1 if the VFP registers are kept.
end_helper:
        push {r0-r3}
        mov r0, #0
        mov r1, #256
        bl clobber_core
        cmp r6, #0
        bleq clobber_vfp
        mov r0, r4
        mov r1, sp
        add r2, r1, r5, lsl #2
        bl copy
        b return_to_caller

@ Ends a body whose specification leaves the result open.
any_result:
        load r0, JUNK
        mov r1, r0
        mov r2, r0
        mov r3, r0
        bx lr

@ Ends a body of whose result only the sign is specified.
any_magnitude:
        load r1, JUNK>>1&0x7fffffff|1
        cmp r0, #0
        movgt r0, r1
        rsblt r0, r1, #0
        bx lr

        helper abort
        helper raise
        helper __stack_chk_fail
        helper __stack_chk_fail_local
        helper __aeabi_unwind_cpp_pr0
        helper __aeabi_unwind_cpp_pr1
        helper __aeabi_unwind_cpp_pr2
        save_registers
        blame 1
trap:   bkpt #0

        .weak __stack_chk_guard
        .balign 4
__stack_chk_guard: .word 0xff0a0d00

@ ---- Division ----

        .macro negate64 low, high
        rsbs \low, \low, #0
        mvn \high, \high
        adc \high, \high, #0
        .endm

@ r0 by r1. The quotient is in r0, the remainder in r1.
        aeabi si, si_si, idivmod, idiv
        libc si, si, __divsi3
9:
sdivide32:
        cmp r0, #1 << 31
        cmneq r1, #1
        beq any_result
        push {r2, lr}
        mov r2, r1
        asr r3, r1, #31
        asr r1, r0, #31
        bl sdivide64
        mov r1, r2
        pop {r2, pc}

        aeabi si, si_si, uidivmod, uidiv
        libc si, si, __udivsi3
9:
udivide32:
        push {r2, lr}
        mov r2, r1
        mov r3, #0
        mov r1, #0
        bl udivide64
        mov r1, r2
        pop {r2, pc}

        .macro remainder32 divide
        push {r4, lr}
        bl \divide
        mov r0, r1
        pop {r4, pc}
        .endm

        libc si, si, __modsi3
9:      remainder32 sdivide32
        libc si, si, __umodsi3
9:      remainder32 udivide32

        .macro divmod32 divide
        push {r2, lr}
        bl \divide
        pop {r2, lr}
        cmp r2, #0
        bxeq lr
        accesses STORE, r2, #4
        str r1, [r2]
        bx lr
        .endm

        libc si, si, __divmodsi4
9:      divmod32 sdivide32
        libc si, si, __udivmodsi4
9:      divmod32 udivide32

@ r1:r0 by r3:r2, one bit at a time. The quotient is in r1:r0, the remainder in r3:r2.
        aeabi di, di_di, uldivmod
        libc di, di, __udivdi3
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

        aeabi di, di_di, ldivmod
        libc di, di, __divdi3
9:
sdivide64:
        and r5, r2, r3
        cmn r5, #1
        cmpeq r0, #0
        cmpeq r1, #1 << 31
        beq any_result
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

        libc di, di, __moddi3
9:      remainder64 sdivide64
        libc di, di, __umoddi3
9:      remainder64 udivide64

        .macro divmod64 divide
        push {r4, lr}
        bl \divide
        cmp r4, #0
        popeq {r4, pc}
        accesses STORE, r4, #8
        swap_pair r2, r3
        stm r4, {r2, r3}
        pop {r4, pc}
        .endm

        libc di, di, __divmoddi4
9:      divmod64 sdivide64
        libc di, di, __udivmoddi4
9:      divmod64 udivide64

@ ---- Multiplication, shifts, comparisons and counts ----

        aeabi_core di, di, lmul
        libc di, di, __muldi3
9:      mul r5, r0, r3
        mla r5, r1, r2, r5
        umull r0, r1, r2, r0
        add r1, r1, r5
        bx lr

        libc si, si, __mulosi4
9:      smull r0, r5, r1, r0
        subs r5, r5, r0, asr #31
        movne r5, #1
        accesses STORE, r2, #4
        str r5, [r2]
        bx lr

@ The product overflows if its upper half, r8:r7, is not the sign of its lower half.
        libc di, di, __mulodi4
9:      umull r5, r6, r0, r2
        mov r7, #0
        umlal r6, r7, r0, r3
        mov r8, #0
        umlal r6, r8, r1, r2
        adds r7, r7, r8
        mov r8, #0
        adc r8, r8, #0
        umlal r7, r8, r1, r3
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
        accesses STORE, r4, #4
        str r7, [r4]
        mov r0, r5
        mov r1, r6
        bx lr

@ One bit at a time: `first` shifts a bit out of one word, and `second` takes it in.
        .macro shift64 first, second
        cmp r2, #64
        bhs any_result
1:      subs r2, r2, #1
        bxlo lr
        \first
        \second
        b 1b
        .endm

        aeabi_core di_si, di, llsl
        libc di_si, di, __ashldi3
9:      shift64 "adds r0, r0, r0", "adc r1, r1, r1"

        aeabi_core di_si, di, llsr
        libc di_si, di, __lshrdi3
9:      shift64 "lsrs r1, r1, #1", "rrx r0, r0"

        aeabi_core di_si, di, lasr
        libc di_si, di, __ashrdi3
9:      shift64 "asrs r1, r1, #1", "rrx r0, r0"

        aeabi_core di, si, lcmp
9:      eor r1, r1, #1 << 31
        eor r3, r3, #1 << 31
        b 9f
        aeabi_core di, si, ulcmp
9:      cmp r1, r3
        cmpeq r0, r2
        mov r0, #0
        movhi r0, #1
        mvnlo r0, #0
        b any_magnitude

        libc si, si, __clzsi2
9:      cmp r0, #0
        beq any_result
        clz r0, r0
        bx lr

        libc di, si, __clzdi2
9:      orrs r2, r0, r1
        beq any_result
        cmp r1, #0
        clzne r0, r1
        clzeq r0, r0
        addeq r0, r0, #32
        bx lr

        libc si, si, __clrsbsi2
9:      eor r0, r0, r0, asr #31
        clz r0, r0
        sub r0, r0, #1
        bx lr

        libc di, si, __clrsbdi2
9:      eor r0, r0, r1, asr #31
        eors r1, r1, r1, asr #31
        clzne r0, r1
        clzeq r0, r0
        addeq r0, r0, #32
        sub r0, r0, #1
        bx lr

        libc si, si, __ctzsi2
9:      mov r1, #0
        b 9f
        libc di, si, __ctzdi2
9:      orrs r2, r0, r1
        beq any_result
        mvn r2, #0
1:      add r2, r2, #1
        lsrs r1, r1, #1
        rrxs r0, r0
        bcc 1b
        mov r0, r2
        bx lr

        libc si, si, __popcountsi2
9:      mov r1, #0
        b 9f
        libc di, si, __popcountdi2
9:      mov r2, #0
1:      adds r0, r0, r0
        adcs r1, r1, r1
        adc r2, r2, #0
        orrs r3, r0, r1
        bne 1b
        mov r0, r2
        bx lr

@ ---- 128 bits ----

        .macro negate128_if condition, a, b, c, d
        cmp \condition, #0
        beq .Lpositive\@
        rsbs \a, \a, #0
        .irp word, \b, \c, \d
        mvn \word, \word
        adcs \word, \word, #0
        .endr
.Lpositive\@:
        .endm

@ Divides r0 to r3 by the 16 bytes at r11. The remainder is in r4 to r7.
divide128:
        mov r4, #0
        mov r5, #0
        mov r6, #0
        mov r7, #0
        mov r8, #128
1:      adds r0, r0, r0
        .irp word, r1, r2, r3, r4, r5, r6, r7
        adcs \word, \word, \word
        .endr
        mov r9, #0
        adc r9, r9, #0
        push {r0-r3}
        ldm r11, {r0-r3}
        subs r0, r4, r0
        sbcs r1, r5, r1
        sbcs r2, r6, r2
        sbcs r3, r7, r3
        sbcs r9, r9, #0
        movhs r4, r0
        movhs r5, r1
        movhs r6, r2
        movhs r7, r3
        pop {r0-r3}
        orrhs r0, r0, #1
        subs r8, r8, #1
        bne 1b
        bx lr

        .macro division128 name, is_signed, is_remainder
        libc ti, ti, \name
9:      get r4, saved_sp
        ldm r4, {r4-r7}
        swap_quad r4, r5, r6, r7
        mov r8, #0
        mov r10, #0
        .if \is_signed
        lsr r10, r3, #31
        lsr r8, r7, #31
        .endif
        negate128_if r10, r0, r1, r2, r3
        negate128_if r8, r4, r5, r6, r7
        push {r4-r7, r8, lr}
        mov r11, sp
        bl divide128
        .if \is_remainder
        stm sp, {r4-r7}
        pop {r0-r3, r8, lr}
        .else
        pop {r4-r7, r8, lr}
        eor r10, r10, r8
        .endif
        negate128_if r10, r0, r1, r2, r3
        bx lr
        .endm

        division128 __divti3, 1, 0
        division128 __modti3, 1, 1
        division128 __udivti3, 0, 0
        division128 __umodti3, 0, 1

