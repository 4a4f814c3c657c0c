@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef68

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x136d75eb

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0xd9066b5", value, 32, 0xd9066b5, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
at_entry:
        .word 0x3c3a29ba, 0xe46831cd, 0xa4d4e058, 0xb494e1ea    @ r0 to r3
        .word 0xc335ba85, 0x9e6c2a71, 0xad222c8b, 0xa49beda4    @ r4 to r7
        .word 0x71544983, 0x9ac88109, 0x8603a199, 0x7ed56e84    @ r8 to r11
        .word 0x412f3467, 0x1f00ef68, 0x1e311966, 0xf8aaace9    @ r12 to r15
        .word 0xa8cba07e, 0xf57420b0, 0x30a5c42c, 0x7d40c789    @ q0
        .word 0xc41fc8e7, 0xd4eab143, 0x8cd995ce, 0x78b1183c    @ q1
        .word 0xb4dcb075, 0x9d0541d4, 0xc4a087d3, 0x42861d8a    @ q2
        .word 0xe898ba69, 0x086a7046, 0xebf4316a, 0xd762e830    @ q3
        .word 0x7de73795, 0xd42c4214, 0xd5fc2de4, 0x3ca0e124    @ q4
        .word 0xa169ab6e, 0x3f327a18, 0x696604fa, 0x4c4a79fb    @ q5
        .word 0xe79031cc, 0xa7358fb1, 0x2329fbb2, 0xfc8f5f6c    @ q6
        .word 0x232755ee, 0x853a78d5, 0xd534859c, 0xc5419ea8    @ q7
        .word 0x0ca22d54, 0xf116ee8e, 0x153e28df, 0x4f4170b5    @ q8
        .word 0xfaa89fa8, 0x701c89d4, 0x1592a03f, 0x08752c04    @ q9
        .word 0xf47c71bd, 0x4625bd6c, 0x35df6857, 0x0dd189d7    @ q10
        .word 0x8cdaa16d, 0x7abdee2b, 0x28a4a45f, 0x23f80c2a    @ q11
        .word 0x9613aae0, 0x6767d4ea, 0xf0213274, 0xf5e45f47    @ q12
        .word 0x7052140a, 0xcec6f8be, 0xea38e128, 0x65aa85c2    @ q13
        .word 0x59840e95, 0x4856adfb, 0xd5a7f945, 0xe3707a69    @ q14
        .word 0x7a1776bf, 0x61f1084c, 0xa4c343c7, 0xf7f33a1e    @ q15

