@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef60

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        @ Buffer 0.
        map 0x20000000, 0x5000, 0x5000
        write 0x20000000
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
        end_table

        call_tested f, 0x913c5e24

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000
        expect_untouched "the memory after buffer 0", 0x20000008, 0x20005000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0x1", value, 1, 0x1, 0x1
        expect_bytes "buffer 0", 0x20000000
          .hword 0xff00, 0xff00, 0xff00, 0xff00, 0xff00, 0xff00, 0xffff, 0xff00
        end_table
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
at_entry:
        .word 0xba5d90b2, 0x9d7691df, 0xcd6f8535, 0x6d5f45ae    @ r0 to r3
        .word 0x2545b47f, 0x5a10e3a8, 0x5b088cd9, 0x347f5203    @ r4 to r7
        .word 0xb1f5c97d, 0x8b80146e, 0xb6e515e9, 0x999ea66b    @ r8 to r11
        .word 0xc6e532f9, 0x1f00ef60, 0x1ff64a51, 0xfe1027e0    @ r12 to r15
        .word 0x260fa357, 0x6158604c, 0x6eb6d18e, 0x65e2603d    @ q0
        .word 0xb4d16daa, 0x20cae4b7, 0x9805c5a6, 0xceaf1556    @ q1
        .word 0x2fccd7af, 0x34e14b35, 0xb7f71529, 0xb7fc3e38    @ q2
        .word 0xcd11329f, 0xa53b8c6f, 0x7c5c3232, 0x4b30f1bf    @ q3
        .word 0xcf973a28, 0xce2317b5, 0x0adcfc9f, 0x0f22eb34    @ q4
        .word 0x0705432d, 0x0e64f035, 0xc9743682, 0x43850658    @ q5
        .word 0xda1c1779, 0xd0688a64, 0xf2da6abc, 0x3419d7d8    @ q6
        .word 0xe2039f2a, 0x500678cc, 0xc326a786, 0x8da60a86    @ q7
        .word 0x7e966916, 0xed91a027, 0xbc6867d7, 0x11afe988    @ q8
        .word 0x5ebf3cda, 0xc12ea1e0, 0x69432abf, 0x0be2cf79    @ q9
        .word 0xa28dc928, 0x163fd86f, 0x0d11f358, 0xec9bcb8c    @ q10
        .word 0x31ba6c1c, 0xb8410da7, 0x42529e37, 0x650bfac6    @ q11
        .word 0x221ea7fd, 0x536bce7a, 0xe4d44d5f, 0xd0b84554    @ q12
        .word 0xc48e7f6e, 0xe07d5bf8, 0x448330c2, 0xee3959bc    @ q13
        .word 0xd9ad9952, 0xae37a66b, 0x21a24cac, 0xdacd067e    @ q14
        .word 0xbf9b280c, 0xf7e4dc9f, 0xc34c88d2, 0xa20b761c    @ q15

