@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef70

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x31e979b6

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 2
        expect "the result (r1:r0)", "0x0", value, 64, 0x0, 0xffffffffffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r1:r0.
at_entry:
        .word 0x00000000, 0x00000000, 0xc908be44, 0x2734416d    @ r0 to r3
        .word 0xf3c41120, 0x702b1cd9, 0xa316efbb, 0x33142cf0    @ r4 to r7
        .word 0x54add0e0, 0x334c41fa, 0x0453fb7f, 0x7c86f0f3    @ r8 to r11
        .word 0x7cededef, 0x1f00ef70, 0xa82fae8b, 0x5d0dd15b    @ r12 to r15
        .word 0xce9f70a4, 0xefb2761e, 0xbe556ae2, 0xc75c88a0    @ q0
        .word 0x87444711, 0xe7ab3b2b, 0x0e088a74, 0xb9bc1c62    @ q1
        .word 0x86bd30b6, 0x5a0dc071, 0x8cbe89a9, 0x06b8f96b    @ q2
        .word 0x8806eebe, 0x47d219e7, 0x14a594d4, 0x6c2529e6    @ q3
        .word 0xa5829c38, 0x7b86dcbd, 0x58139a05, 0x42df12b5    @ q4
        .word 0xd2df691b, 0xe9441478, 0xf4c110c9, 0x1b81945e    @ q5
        .word 0x9e4bed63, 0xcbb1b362, 0x7b4883d1, 0x6b7664bd    @ q6
        .word 0xc9fd1a26, 0x845bcc10, 0xf8bbd787, 0x16f279bf    @ q7
        .word 0xc40aa451, 0x957725db, 0x71eac8f4, 0xb0221f20    @ q8
        .word 0x8dbc893e, 0x5dc89094, 0x17564c24, 0x2ecd808a    @ q9
        .word 0x6b83f561, 0x4b700afa, 0x521bd1a4, 0x175ae718    @ q10
        .word 0x28b6e7f1, 0xd9e1785f, 0x9d03d8ee, 0x7c2a4028    @ q11
        .word 0x8957087b, 0xa8c2e511, 0x1c6a2bf5, 0x5645b9f8    @ q12
        .word 0x8c9f56c4, 0xe20388b1, 0x157b8e95, 0xc4bc4413    @ q13
        .word 0xe324bd02, 0xf0217dd7, 0x8a3a142d, 0x7884795e    @ q14
        .word 0x76a60761, 0x53ea6172, 0x5623a804, 0x5e8a8e57    @ q15

