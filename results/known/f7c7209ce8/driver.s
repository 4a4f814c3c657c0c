@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef68

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0xb08c7157

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0xe0000001", value, 32, 0xe0000001, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x00000000, 0x802c61ae, 0x6290235f, 0x7b714349    @ r0 to r3
        .word 0xd9099615, 0xa452fc2d, 0xadc678f5, 0xf0040cf6    @ r4 to r7
        .word 0x504a19c4, 0x29d341b1, 0x07fa682b, 0xd7beeb21    @ r8 to r11
        .word 0x6850fbbb, 0x1f00ef68, 0xe76ace65, 0x272f19c3    @ r12 to r15
        .word 0x250a17bc, 0x1538f4e0, 0xc0f5cd15, 0x9806c64e    @ q0
        .word 0x4cf4ddc3, 0xb4976f3a, 0x82c0e6b0, 0x884965ba    @ q1
        .word 0x228a7977, 0x76f536be, 0xce1844f0, 0xfddc842c    @ q2
        .word 0x3647274e, 0x82ad98c9, 0xb0992bb6, 0xa870e2d1    @ q3
        .word 0xc65cd858, 0xe18a3690, 0xec09f919, 0x9829affc    @ q4
        .word 0x6a5e9d09, 0xbd9cf0f1, 0x1e3f0755, 0x7736cb88    @ q5
        .word 0xf84fa97a, 0x2ad690c7, 0xb0b4d2b6, 0xc2c959e3    @ q6
        .word 0x35742eeb, 0xbd59b625, 0x3c732f33, 0x777dc730    @ q7
        .word 0xace0f347, 0xc48fa3ba, 0xd1fd6f1e, 0x158db83b    @ q8
        .word 0x7691aba7, 0x76c8852e, 0x3ac0fcbf, 0xbbf6d1fb    @ q9
        .word 0xc50fd88c, 0x6b8a553c, 0x5c7f9aa8, 0x69b44b5e    @ q10
        .word 0xd0cea077, 0x050fc282, 0xefe6b112, 0xc6be54ac    @ q11
        .word 0xc7d72b43, 0x1102f295, 0x6bc412b7, 0x6fe8f0ef    @ q12
        .word 0x40689537, 0xaf5e35ea, 0xe0cd534a, 0xde1a2fc7    @ q13
        .word 0x59944cb7, 0x8570ea9a, 0x5f147322, 0xc1d03f58    @ q14
        .word 0x7fa9dcdf, 0x5c3846dc, 0x37f5a242, 0x74e485d7    @ q15

