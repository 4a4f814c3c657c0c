@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef70

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x5c4fd643

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 2
        expect "the result (r1:r0)", "0x1", value, 64, 0x1, 0xffffffffffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r1:r0.
at_entry:
        .word 0x00000000, 0x00000000, 0x4cb7de1a, 0xea9a5994    @ r0 to r3
        .word 0x73228570, 0x3f585f14, 0xdcdfc1d0, 0x46dc7fa9    @ r4 to r7
        .word 0xa2425c38, 0x85d737f5, 0xa8b574e4, 0x4efb7cc5    @ r8 to r11
        .word 0xf7db7829, 0x1f00ef70, 0x5721b833, 0x6539b4a2    @ r12 to r15
        .word 0xd8eee87c, 0xe36e1564, 0x062ef198, 0x778a70d4    @ q0
        .word 0x75cbb2b2, 0x089e361a, 0x4555f626, 0x8281a5dd    @ q1
        .word 0xc2c4f19a, 0xf899bc95, 0x14a251e2, 0xd3f4ae36    @ q2
        .word 0x1288781f, 0xa86c4e06, 0x388328fd, 0xe07ff345    @ q3
        .word 0xd8c6e399, 0x78b5b8f8, 0x438b5025, 0x4053c38f    @ q4
        .word 0x8bfa7868, 0xac6c77c4, 0x20e293de, 0xd8e596fb    @ q5
        .word 0x3c81c011, 0xf5bde1e1, 0xabea3596, 0xecd9c6c8    @ q6
        .word 0xec44ba75, 0x32b7202d, 0x13046338, 0x15a22b90    @ q7
        .word 0x45571b77, 0x3f9e8917, 0x7cd9e96b, 0x44123a30    @ q8
        .word 0x84a8c462, 0xa03e4135, 0x31e1e922, 0x58a0e4e7    @ q9
        .word 0x26aeaf3b, 0xce4f4ecd, 0x03a16afc, 0xa040c1b7    @ q10
        .word 0x2529653b, 0x98e6d742, 0x952c657f, 0x71957837    @ q11
        .word 0xe42c103a, 0xdde12076, 0xd49d911e, 0x3178d250    @ q12
        .word 0xccebebc4, 0xd3c17748, 0xdb3d7d0e, 0x03da5f58    @ q13
        .word 0xa5944431, 0xc7ca8259, 0x0ae6b789, 0x1a207861    @ q14
        .word 0x0b023b5d, 0xc9e04355, 0x30f30476, 0x2cb6e544    @ q15

