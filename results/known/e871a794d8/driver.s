@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef60

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x70d2351a

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers s0, 1
        expect "the result (s0)", "a NaN", value, 32, 0x7f800000, 0xff800000, 0x7f800000
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x00000000, 0xedfba5cb, 0xf6d12138, 0xdca63751    @ r0 to r3
        .word 0x69657dc5, 0x47e62f1d, 0x5f09a90f, 0x086e90f0    @ r4 to r7
        .word 0x722703d4, 0x81423b58, 0x40e6f7c4, 0x63252bc9    @ r8 to r11
        .word 0x3fb5bc31, 0x1f00ef60, 0x80e31be8, 0xd73dc0ad    @ r12 to r15
        .word 0x6e7617e5, 0xe091b45a, 0x1cd53bc3, 0x17cf8178    @ q0
        .word 0xbfbc605f, 0x3892de50, 0xfc337e1a, 0x13f569fe    @ q1
        .word 0x31478822, 0x78754b6d, 0x6d98b2df, 0x32ac6a46    @ q2
        .word 0xd43349de, 0x2d1456b4, 0x9bc83b4c, 0xe3341ece    @ q3
        .word 0x7c271367, 0x79edec38, 0xb272a592, 0xd9fb7fb1    @ q4
        .word 0x5d1f1358, 0xe5edb16e, 0x782f1298, 0x6fe57464    @ q5
        .word 0x511e9258, 0x66aad0d4, 0xfa48b22a, 0xeeae0335    @ q6
        .word 0x7089b7d3, 0x69bf7db4, 0xc4e6bad6, 0x9c668d9c    @ q7
        .word 0x13e9ba85, 0x60fb94d5, 0x6a6b2146, 0x5a942e15    @ q8
        .word 0xf08d1c54, 0x2a2bab6c, 0x602e6bdb, 0x649908bf    @ q9
        .word 0xa509a61e, 0xd1674f73, 0xfc565630, 0xfe14a7d6    @ q10
        .word 0xd961c5df, 0x9a91fb0a, 0x5cccf546, 0x87ceecdf    @ q11
        .word 0xf30c5379, 0x461334b7, 0x1e38e8ac, 0xead38c78    @ q12
        .word 0x7dfe45e7, 0x9b424b2d, 0xb99ed432, 0xeeacc671    @ q13
        .word 0x65922d10, 0xcd898e2d, 0x6fedb881, 0x7ba1935c    @ q14
        .word 0xc00886d8, 0x8619a47f, 0x7bcb57e7, 0xe885cab5    @ q15

