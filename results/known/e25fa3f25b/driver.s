@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef60

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x467d1e4b

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers s0, 2
        expect "lane 0 of the result (d0)", "0x0", value, 32, 0x0, 0xffffffff
        expect "lane 1 of the result (d0)", "0x0", value+4, 32, 0x0, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in d0.
at_entry:
        .word 0x238db23b, 0x8a5fd33f, 0xef965080, 0xe8b177a4    @ r0 to r3
        .word 0xe25e22bb, 0x32ba61f5, 0x878d190a, 0x85258f43    @ r4 to r7
        .word 0xa1d24174, 0x4abe2beb, 0x281c31c1, 0xe3b11fa8    @ r8 to r11
        .word 0x035daafa, 0x1f00ef60, 0x9924435a, 0x7b4df7f9    @ r12 to r15
        .word 0x00000001, 0x00000000, 0xeb4db5d5, 0x081e3f40    @ q0
        .word 0x77859624, 0x421929d5, 0x8b2bb621, 0x5ac11042    @ q1
        .word 0x8c705fb4, 0x609c7a9b, 0x939daf1d, 0x3a719332    @ q2
        .word 0x55ceac30, 0x7d64e742, 0xbba514af, 0xb3d0f1c6    @ q3
        .word 0x0d2839b7, 0xdfd1ee4a, 0x376454f6, 0xf3765930    @ q4
        .word 0xb9fab37e, 0x5f8777db, 0xb53ce1bd, 0x2653d075    @ q5
        .word 0x5e3c16a8, 0xe8d1a8f3, 0xfc5e7470, 0xaf179830    @ q6
        .word 0xb90c32f5, 0x33abe1fa, 0xa8982d34, 0xe1df33ea    @ q7
        .word 0x71901b99, 0xd43e04f1, 0xc1894aa9, 0x47025c43    @ q8
        .word 0x3404062a, 0xdf8855f6, 0x4d6357c5, 0xb85d0da2    @ q9
        .word 0x9a55b66f, 0x68c5e7f7, 0x1a1f26c3, 0x98432bca    @ q10
        .word 0xc57d08b6, 0xb1ddba40, 0x77e856dd, 0x5d5fa7f7    @ q11
        .word 0x46ccd653, 0xf289d21b, 0xfc0ed6e6, 0xd4b5f6bf    @ q12
        .word 0x12e25092, 0x72236f48, 0x252cd161, 0xb0f025e7    @ q13
        .word 0xb4e68447, 0xc81a3a13, 0x6adac03e, 0xc3c2c6b7    @ q14
        .word 0x6fef2b71, 0xd73bb312, 0x8a3966f8, 0x43fcdf0c    @ q15

