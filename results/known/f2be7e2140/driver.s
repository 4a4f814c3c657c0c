@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef68

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0xd27e8e80

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers s0, 1
        expect "the result (s0)", "0x0", value, 32, 0x0, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in s0.
at_entry:
        .word 0x470dd37d, 0x18be7b3e, 0xd74f6b14, 0xd31fec03    @ r0 to r3
        .word 0xecf7a8f0, 0x55827ad4, 0x7fa479d5, 0x80aeaa79    @ r4 to r7
        .word 0x41a49362, 0xcf3c863f, 0xe29f9020, 0x4a43b7dd    @ r8 to r11
        .word 0x0e5053d1, 0x1f00ef68, 0xe06b8a2c, 0xcf8fc4f8    @ r12 to r15
        .word 0x00000000, 0xede9bd45, 0x4e06afbb, 0xb0b8b73d    @ q0
        .word 0x709ada8b, 0x803bd7d4, 0x8364e715, 0xbd27cb0f    @ q1
        .word 0x14932e79, 0x24c4e423, 0xc6764952, 0xd9782f29    @ q2
        .word 0x69628dbf, 0xc8dc8a03, 0xe76236f7, 0x889fd6e5    @ q3
        .word 0x20f87180, 0x023d8b3c, 0xdede4e2c, 0xc7b8be4c    @ q4
        .word 0x782a41ce, 0x2a911388, 0xb6647d51, 0x7629a856    @ q5
        .word 0x68063169, 0xb6e95cda, 0x3a06c71c, 0x23810fe5    @ q6
        .word 0xf7560987, 0x9fc36b08, 0xb420da66, 0xec164512    @ q7
        .word 0x182005cd, 0x02a9f381, 0xccdafe40, 0x5d56ece1    @ q8
        .word 0xe8869d2d, 0x755fe9b5, 0x807d42ca, 0xbba14541    @ q9
        .word 0x7553b1f4, 0x716cdaf3, 0x4f5c1712, 0xcde4e03b    @ q10
        .word 0x092df1a7, 0x5108503b, 0x0566e9f4, 0x351e36e6    @ q11
        .word 0x2f5f9351, 0xf2e26aba, 0x0856e90a, 0x3399efd0    @ q12
        .word 0x1a63c806, 0xa5566faf, 0xc38757f4, 0xf65fe934    @ q13
        .word 0xbcbb758a, 0x8182528a, 0xcca26132, 0xc460d60d    @ q14
        .word 0x2161ded0, 0xe44caf21, 0xba4e7537, 0xda40c40e    @ q15

