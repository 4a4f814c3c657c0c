@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef80

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x6a68d294

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0x1ff", value, 12, 0x1ff, 0xfff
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
        .word 0x5c451000, 0xdf29afff, 0x03e713d9, 0x4889d9d6    @ r0 to r3
        .word 0xe23708dc, 0xbc12ca96, 0x531fe8bb, 0x9b8a2129    @ r4 to r7
        .word 0xaa29f447, 0xc6dd295e, 0x5ac27e69, 0x3acb6222    @ r8 to r11
        .word 0x57999b62, 0x1f00ef80, 0x1ca0f399, 0x4117c35e    @ r12 to r15
        .word 0x1aabd4c4, 0x9dec9cda, 0x5fd460dd, 0x1b91dd58    @ q0
        .word 0xd036f631, 0xbf280297, 0x1e3fba97, 0x668a647d    @ q1
        .word 0x437d47cd, 0x85624f72, 0xe462d7e6, 0x3b29a970    @ q2
        .word 0x50eb73c3, 0x4671c025, 0xb1c60717, 0xe7a2d02e    @ q3
        .word 0x9b55bed2, 0x5128f94f, 0xa5cb342f, 0x2c630d2f    @ q4
        .word 0xbee48bcd, 0xc8331af5, 0x7da809c4, 0x73c8f073    @ q5
        .word 0xe51c2922, 0xc42f2ff5, 0xdd22e7d3, 0x53674c3e    @ q6
        .word 0xc47257aa, 0xa39fecb6, 0x272afce1, 0x946e4f83    @ q7
        .word 0x413807e1, 0x958f7f66, 0x7bcaa173, 0x45a1a549    @ q8
        .word 0xef9b5045, 0xe075e8f2, 0x2ce229bb, 0x0cc76e4a    @ q9
        .word 0xc63242e6, 0xe557c41f, 0x5e3a2b9a, 0xdd683b98    @ q10
        .word 0x4ac897c7, 0x393de4f4, 0xe5d1fe99, 0x876507f8    @ q11
        .word 0x1d2181cd, 0xc4a9cd7d, 0x535b6405, 0xa1b97749    @ q12
        .word 0xe386bd3b, 0xd1f249d9, 0x8c83a2ca, 0x068cca69    @ q13
        .word 0x5c3bf33d, 0x7840c3a3, 0xc0087888, 0x3a24255b    @ q14
        .word 0xec54bbe5, 0xec5040fc, 0xbfa6c290, 0xb7cae561    @ q15

