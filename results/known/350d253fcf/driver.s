@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef68

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x99981956

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers s0, 1
        expect "the result (s0)", "0xffe00000", value, 32, 0xffe00000, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in s0.
at_entry:
        .word 0x6dbee909, 0x71c64244, 0x3fd3d615, 0x79306c39    @ r0 to r3
        .word 0x6b74c365, 0x1dcfa1a5, 0xa85a3e25, 0xa6bdfcf1    @ r4 to r7
        .word 0x4ef6e009, 0x668895f2, 0xedcda299, 0xc04b75a0    @ r8 to r11
        .word 0x31768974, 0x1f00ef68, 0xce19445a, 0xfd8a8c5f    @ r12 to r15
        .word 0xffe00000, 0x720b71cd, 0x3ed7d44e, 0xd726929d    @ q0
        .word 0xfb698511, 0xa2a0c9b3, 0xe0e0af40, 0xe3774ce8    @ q1
        .word 0xeef53730, 0xf122f41c, 0xdd53cc74, 0x7a295232    @ q2
        .word 0x409896fb, 0xb699409d, 0x4d6dc45e, 0x10443657    @ q3
        .word 0x44ec75df, 0xe1dd3c18, 0x2264c0a2, 0x2364ab84    @ q4
        .word 0x9e58448c, 0x3a3c7671, 0x755332a4, 0x3c7020f6    @ q5
        .word 0x629ef675, 0x66b1c382, 0x6f84cad0, 0xa7e1c533    @ q6
        .word 0x03f922c3, 0xc941c9c5, 0xd448de9f, 0x883359a8    @ q7
        .word 0xb619a8d1, 0x12f61420, 0x6a121eab, 0xf1441ec9    @ q8
        .word 0x85698f9c, 0xa70a8588, 0x153df36f, 0xd8bca108    @ q9
        .word 0xeace7677, 0xa5b82c16, 0x22a5a7e7, 0xac53ab5e    @ q10
        .word 0x7c93cc2f, 0xa68de86e, 0x46d08402, 0xb86b9d54    @ q11
        .word 0xdf3924bf, 0xfeb31847, 0x3d8a6fcb, 0xf8afb859    @ q12
        .word 0x66e97b2d, 0x15b25aed, 0xf24fceb3, 0x3733261e    @ q13
        .word 0x7082af45, 0x1ccc1e3e, 0xf934c0ce, 0x8b7f06ad    @ q14
        .word 0x4823400c, 0x654f794d, 0xbb94b614, 0x447cdc04    @ q15

