@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef78

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        @ Eight bytes for each lane of the arguments, then of the result.
        map 0x20000000, 0x5000, 0x5000
        write 0x20000000
          .byte 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
        end_table

        call_tested f, 0x707dd3bc

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000
        expect_untouched "the memory after buffer 0", 0x20000018, 0x20005000

        @ What this one must do.
        expect_calls 0
        expect "lane 0 of the result", "0x2", 0x20000008, 2, 0x2, 0x3
        expect "lane 1 of the result", "0x0", 0x20000010, 1, 0x0, 0x1
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x20000000, 0x817455ae, 0x2372be31, 0x9888d51d    @ r0 to r3
        .word 0x4afb25f6, 0xdfaec5a5, 0x8437bc0f, 0xde97d0fc    @ r4 to r7
        .word 0x24530886, 0x8d357742, 0xf15aaf57, 0x543dcae5    @ r8 to r11
        .word 0x5222feb7, 0x1f00ef78, 0xf8f6b38b, 0xf42dd2ed    @ r12 to r15
        .word 0xb3b81a41, 0xa777591c, 0x8364ca45, 0xb27ecbc5    @ q0
        .word 0x538c9166, 0x110ccfec, 0xc5358554, 0x1497defb    @ q1
        .word 0x37c21b6d, 0x73e5282a, 0x90c1d3d1, 0xdaad3cc9    @ q2
        .word 0xeea63b37, 0x7906eb3b, 0x29fd786d, 0xdd41cdb2    @ q3
        .word 0x38b1aedd, 0x3f4da4ec, 0x9b228bd9, 0x3cf7970c    @ q4
        .word 0x038efe12, 0x68a81a64, 0x741ec885, 0xfa514d32    @ q5
        .word 0xa216e7aa, 0xb61dbc13, 0xf9b1c5bc, 0xf84a6137    @ q6
        .word 0x2bf99380, 0x13585a0c, 0x8455cd3b, 0xce7b74c5    @ q7
        .word 0x8f7c4133, 0x70db2008, 0xa382d8d5, 0xbd7fb50a    @ q8
        .word 0x0fb3929f, 0xf1a38d51, 0xa273aea6, 0x6ab95ef7    @ q9
        .word 0x431a7bc7, 0x68a447df, 0x95c9f453, 0x4a65aabb    @ q10
        .word 0x208c83e4, 0xdb1cf620, 0x99b284b0, 0xc0040b06    @ q11
        .word 0x3e9dbcee, 0xf5c8f46a, 0xeacb33b7, 0x1b5413e7    @ q12
        .word 0x2cd9c7bf, 0x16fe7a47, 0xf4bcba1c, 0xf990c717    @ q13
        .word 0xb6bc7d5a, 0xc305f659, 0xe46d65dc, 0xd9b0d7c4    @ q14
        .word 0xc4f9e1ca, 0xe5a9463b, 0x503b923a, 0x757ffaac    @ q15

