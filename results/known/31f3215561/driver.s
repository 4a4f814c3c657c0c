@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef60

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x7321a63d

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0x1", value, 15, 0x1, 0x7fff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x00000001, 0x1354771a, 0xb37c227c, 0xb348c2e8    @ r0 to r3
        .word 0x1b6b2941, 0x38babe09, 0x5a902dc6, 0x1fcff981    @ r4 to r7
        .word 0xa8d6d736, 0x463d720f, 0xbe350db1, 0x491b291c    @ r8 to r11
        .word 0x7226b151, 0x1f00ef60, 0x7ba4067f, 0x1d3d0389    @ r12 to r15
        .word 0xecc177d3, 0xa550ca2b, 0x754427c6, 0x62c6a437    @ q0
        .word 0x32064503, 0xdd8cf0ad, 0xa613f469, 0xd10a1e1a    @ q1
        .word 0x75422165, 0x7d62708d, 0xc8cc7f44, 0x8f98b838    @ q2
        .word 0x56baf6e9, 0xeacd13a5, 0x08be4479, 0x34416dc9    @ q3
        .word 0xc4112027, 0x2b1cd9f3, 0x16efbb70, 0x142cf0a3    @ q4
        .word 0xadd0e033, 0x4c41fa54, 0x53fb7f33, 0x86f0f304    @ q5
        .word 0xededef7c, 0x45f4437c, 0x2fae8b49, 0x0dd15ba8    @ q6
        .word 0x9f70a45d, 0xb2761ece, 0x556ae2ef, 0x5c88a0be    @ q7
        .word 0x444711c7, 0xab3b2b87, 0x088a74e7, 0xbc1c620e    @ q8
        .word 0xbd30b6b9, 0x0dc07186, 0xbe89a95a, 0xb8f96b8c    @ q9
        .word 0x06eebe06, 0xd219e788, 0xa594d447, 0x2529e614    @ q10
        .word 0x829c386c, 0x86dcbda5, 0x139a057b, 0xdf12b558    @ q11
        .word 0xdf691b42, 0x441478d2, 0xc110c9e9, 0x81945ef4    @ q12
        .word 0x4bed631b, 0xb1b3629e, 0x4883d1cb, 0x7664bd7b    @ q13
        .word 0xfd1a266b, 0x5bcc10c9, 0xbbd78784, 0xf279bff8    @ q14
        .word 0x0aa45116, 0x7725dbc4, 0xeac8f495, 0x221f2071    @ q15

