@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef68

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x9d4b1500

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers s0, 2
        expect "lane 0 of the result (d0)", "0x0", value, 32, 0x0, 0xffffffff
        expect "lane 1 of the result (d0)", "0x1", value+4, 32, 0x1, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in d0.
at_entry:
        .word 0x0699d827, 0x197b3d25, 0x65c7e3f7, 0xc44edb25    @ r0 to r3
        .word 0x2409daab, 0x8dd3f606, 0xf2edd2cb, 0x831f0a98    @ r4 to r7
        .word 0x82643c7b, 0x4dc934a9, 0x29a7114f, 0xa71aba7b    @ r8 to r11
        .word 0xfd8b9dfd, 0x1f00ef68, 0xe14e1dbb, 0xa41977ea    @ r12 to r15
        .word 0x00000000, 0x00000001, 0xc0ae4cae, 0x0ef36493    @ q0
        .word 0x7b468d27, 0xe0abe4f3, 0xae61ca23, 0xda4a43ef    @ q1
        .word 0xe47230e6, 0x6e257e6e, 0xdaa59da2, 0x1b0f2437    @ q2
        .word 0x1de5213b, 0xe88864e8, 0xf15d2624, 0x1bfce497    @ q3
        .word 0x7a9e4db6, 0x38a9e51a, 0xa9241dfd, 0xcd62b984    @ q4
        .word 0x88d91485, 0xd67b667d, 0xe012555f, 0xd1dbc076    @ q5
        .word 0x26867ac1, 0xd8546255, 0x759cee1d, 0x71b58b89    @ q6
        .word 0x03ae6e18, 0x029c8d51, 0x589d0859, 0x968a3134    @ q7
        .word 0x800747c8, 0x9cde42d7, 0x0c8429cd, 0x2adfaf52    @ q8
        .word 0x825a6a59, 0x41e1c497, 0x7fd86599, 0xb998bfc9    @ q9
        .word 0xee552ff6, 0xc1b21456, 0x97dcaebc, 0xabc912e3    @ q10
        .word 0xe0ad67d9, 0x20b344bc, 0xfe778a7e, 0x8b8f38b3    @ q11
        .word 0x17bba1b3, 0x5de181e5, 0xae1e3756, 0xd1354eae    @ q12
        .word 0xd3de5b51, 0x9dfa1895, 0x64136480, 0xee06e6e4    @ q13
        .word 0x3f69c222, 0xf8c8f3a0, 0x1de9bd04, 0xe5a48259    @ q14
        .word 0x2da0188b, 0xed71e104, 0x6297b930, 0xafe01522    @ q15

