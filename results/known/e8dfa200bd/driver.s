@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef78

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        @ Buffer 0.
        map 0x20000000, 0x5000, 0x5000
        write 0x20000000
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
        end_table

        call_tested f, 0x5acf901b

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000
        expect_untouched "the memory after buffer 0", 0x20000008, 0x20005000

        @ What this one must do.
        expect_calls 0
        expect_bytes "buffer 0", 0x20000000
          .hword 0xff00, 0xff00, 0xff00, 0xff00, 0xff00, 0xff00, 0xff00, 0xff00
        end_table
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
        .word 0x00000001, 0x20000000, 0x2e0573c3, 0xa4b9b60e    @ r0 to r3
        .word 0x734fadfe, 0x6a3794fc, 0x3643f69b, 0xe9213b2d    @ r4 to r7
        .word 0xd439dd20, 0x9251ba0a, 0x80e122e2, 0xcf05d6a6    @ r8 to r11
        .word 0xa8b545c6, 0x1f00ef78, 0x8a8e8817, 0x2754e115    @ r12 to r15
        .word 0x4030d018, 0xab158097, 0xbcdc560a, 0xb5b766d3    @ q0
        .word 0x27bac874, 0x7e6173f8, 0xb75e0b45, 0x7b160ed9    @ q1
        .word 0x7299aac4, 0x2b93489f, 0xb1e2fe1e, 0xa513a0dd    @ q2
        .word 0xfc6c7122, 0x9a58c206, 0x214fd21e, 0x09ea20ae    @ q3
        .word 0x899b96c0, 0xb263f83a, 0xe52009d3, 0x62e1f373    @ q4
        .word 0xf5349358, 0xa81af8ec, 0xb4d2fbe5, 0x4ed4cc8e    @ q5
        .word 0x6a3afdc6, 0x3e1533b5, 0x7e80b70f, 0x4382cdfa    @ q6
        .word 0x752aea03, 0x32de5726, 0xaf5ce97a, 0x7047b756    @ q7
        .word 0x06d77471, 0xa2ce27d9, 0x3c96ab27, 0xa6f7fae9    @ q8
        .word 0x438df087, 0x6e88611d, 0xbf1d7fe9, 0xcc82e416    @ q9
        .word 0xb02f4b6e, 0x5ff3612e, 0x88e64db1, 0x4546f3c8    @ q10
        .word 0xa498a5df, 0x628694f1, 0xfd2c6af5, 0x37541163    @ q11
        .word 0x309b836f, 0xc730f898, 0x35274c3c, 0x44c0c65b    @ q12
        .word 0x76ddf722, 0x267f82b0, 0x696ba09e, 0xaab660dd    @ q13
        .word 0x3faf7ee4, 0xae3ed9ea, 0x8b2fe5fd, 0x6de3229f    @ q14
        .word 0x62096d7e, 0xe2ab5ca0, 0x0e279a47, 0xbf36126a    @ q15

