@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef70

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0xebffcb85

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0x1", value, 1, 0x1, 0x1
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in s0.
at_entry:
        .word 0xf42b4a96, 0x035fba81, 0x086806ea, 0xa6eadea7    @ r0 to r3
        .word 0x750e83fd, 0x33897704, 0x9c90bc88, 0xa4dcdc68    @ r4 to r7
        .word 0x7fb8dcaa, 0x14789d31, 0xad508edb, 0xcce0f358    @ r8 to r11
        .word 0x50178bf8, 0x1f00ef70, 0x5a3f1426, 0x3f4ef8a3    @ r12 to r15
        .word 0x7fe00000, 0x840c4d3b, 0x8779ef78, 0x6e8b0e5f    @ q0
        .word 0x9d2d9823, 0x67fdd3ac, 0xde727393, 0x5cf14b1b    @ q1
        .word 0xf225b6aa, 0x669fd3d7, 0x8dc7a5f8, 0xae6613d9    @ q2
        .word 0x93535fde, 0x9f36a24b, 0x4402df33, 0x9b62ce0e    @ q3
        .word 0x1ded5cde, 0x0eece8ef, 0xa34daba7, 0xbf6ee709    @ q4
        .word 0xca864463, 0x780516f7, 0xd1225c25, 0x4c4b9ee7    @ q5
        .word 0x99ded327, 0xdd677fe8, 0xc6023a6a, 0x7edb26b2    @ q6
        .word 0xc0ba7baa, 0x75f67cf3, 0xf327583d, 0x823960ad    @ q7
        .word 0x209096a3, 0x8eb339cd, 0xcb88339e, 0xbc6f31b7    @ q8
        .word 0xdf64df27, 0xd84841c0, 0x4da3b177, 0x2b061d41    @ q9
        .word 0x6b8239be, 0x51096bde, 0x652981d8, 0x03d54464    @ q10
        .word 0x8a10120d, 0xed9c180e, 0x0f25f353, 0xdc7974de    @ q11
        .word 0x66c1e124, 0xd9d7b190, 0x2ebfbdef, 0xebac81d3    @ q12
        .word 0x878ad368, 0xf86d11d8, 0x07427fc3, 0xa878b794    @ q13
        .word 0xf9cf9888, 0xbe314f74, 0xef12272c, 0x18af601c    @ q14
        .word 0x4c0fd374, 0x701255f3, 0x1db7877d, 0x1987d2c1    @ q15

