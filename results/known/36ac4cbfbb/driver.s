@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef68

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x78cae15c

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0x1", value, 32, 0x1, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0xc0800000, 0x5da934a9, 0x9f8fa156, 0xb3e43d43    @ r0 to r3
        .word 0x8044a5d8, 0xc88b8b9d, 0x7fa60ee6, 0x31dc7a14    @ r4 to r7
        .word 0xa8d3faaf, 0x1ec517e6, 0xa83e444b, 0xb77328e2    @ r8 to r11
        .word 0x76c9390f, 0x1f00ef68, 0xf41c2a47, 0x29766507    @ r12 to r15
        .word 0x6809e8e0, 0x692287d5, 0x34e237ed, 0x7f4f335a    @ q0
        .word 0x9b16d1d1, 0xde2a73e1, 0x0acdfb84, 0xcb8d8a7f    @ q1
        .word 0x5909a050, 0x0aed1215, 0xe20f7ceb, 0x524cd0e8    @ q2
        .word 0x7522e971, 0x344a5aa4, 0x8ee2c54a, 0xac0fd475    @ q3
        .word 0x19884acc, 0x7dada197, 0xf1d91e4a, 0xc1a21c96    @ q4
        .word 0x230a21b0, 0x766a82dc, 0xd079a8a9, 0xad47ea75    @ q5
        .word 0x3b0e8fe3, 0x35823147, 0x64bdeab2, 0x6a065197    @ q6
        .word 0x37bdb48b, 0xc902064c, 0x926f4951, 0x509aec9d    @ q7
        .word 0x2e61b6e1, 0x8e64d956, 0xc7c6bf16, 0xb5e2ecfc    @ q8
        .word 0xa57e0349, 0x6d294db6, 0x5a691c63, 0x8e351275    @ q9
        .word 0x2c7e2ea9, 0x687d8abb, 0x29b19642, 0x50af5940    @ q10
        .word 0x78eb0e4e, 0xa6641513, 0xa931d094, 0x5c7b85cc    @ q11
        .word 0x2912c2f1, 0x5e272ae6, 0x1fdc4f63, 0xca9881ef    @ q12
        .word 0x9d98c21e, 0x4b058fa4, 0xcd1b23ca, 0x3463f1c3    @ q13
        .word 0xf9c7244f, 0xcafafc92, 0xe464eb0b, 0x4c59a263    @ q14
        .word 0xb8aa12ce, 0x2ddc6d3b, 0x5c4c0561, 0x1b2fb0f2    @ q15

