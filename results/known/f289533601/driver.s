@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef70

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x4ad98936

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0x0", value, 32, 0x0, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
@ Argument 2 is in r1.
at_entry:
        .word 0x00000000, 0x00000001, 0x38183003, 0xd043c6b0    @ r0 to r3
        .word 0xd7984ecc, 0x93a7da91, 0xd8bb5c9c, 0x71e2ead0    @ r4 to r7
        .word 0xdae3dca3, 0x9f0ead08, 0x80d442a8, 0xdbc646c5    @ r8 to r11
        .word 0x33d3d360, 0x1f00ef70, 0x25e4d135, 0x28acded2    @ r12 to r15
        .word 0x53dcbe7c, 0x522c08c3, 0x361b95c9, 0x59e3f969    @ q0
        .word 0x0992ea52, 0x89429eed, 0x88655bce, 0x19260fd6    @ q1
        .word 0x7ea9c68c, 0xfdd4489c, 0x458386b8, 0x918a4485    @ q2
        .word 0x5f5c4c8e, 0x2c4fcedb, 0xe29f6551, 0x69f5ccbf    @ q3
        .word 0x39c342e8, 0x939b1c41, 0xda5c84ae, 0x9dd22be2    @ q4
        .word 0xf56c0403, 0x7f2bb6d8, 0x8ba66622, 0x627e4989    @ q5
        .word 0xe592f989, 0xb2e80928, 0xc3761732, 0xd64447f7    @ q6
        .word 0x954cccee, 0x1da572d5, 0x58fa9377, 0x49af6aa9    @ q7
        .word 0xe634cdad, 0x22d04c84, 0x5b124466, 0x71168189    @ q8
        .word 0x2218636e, 0x0d3742a7, 0xd88452a6, 0x72deb5c5    @ q9
        .word 0x1933653d, 0xe664db91, 0xe466d020, 0xf428dc2d    @ q10
        .word 0x166c55fd, 0xd4725ef5, 0x27ecf946, 0x0fdf87a2    @ q11
        .word 0xb0d9dbed, 0xb474c05c, 0xe4aa2334, 0x9cb62d80    @ q12
        .word 0x595447ee, 0x592d75c9, 0x45714248, 0x8c5d6dfd    @ q13
        .word 0xf4ed4336, 0xb7b50541, 0x3c1e429e, 0x6ab96232    @ q14
        .word 0xe6c011c1, 0xe64baa67, 0x08e3b519, 0x8c0b4176    @ q15

