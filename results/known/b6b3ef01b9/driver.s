@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef78

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x8948e350

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0x0", value, 3, 0x0, 0x7
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x49699964, 0x09df052f, 0x27a1ba2c, 0x93a2f698    @ r0 to r3
        .word 0x7ba42988, 0xa20eae9e, 0x11f32a7b, 0xf691164d    @ r4 to r7
        .word 0x98e8bf8a, 0x27e3c394, 0xbcb94aac, 0xa070eaef    @ r8 to r11
        .word 0x266c391c, 0x1f00ef78, 0xfa42c790, 0x6115f4e3    @ r12 to r15
        .word 0x0eb5039f, 0x70fb4b17, 0x0b56ac4b, 0x8d901053    @ q0
        .word 0xf8801fbe, 0xa5f06d52, 0x60a4cd76, 0x47fcc527    @ q1
        .word 0x75c67d32, 0xa8854399, 0xed7cae93, 0xd858509a    @ q2
        .word 0x96b37689, 0x2f46ab76, 0x62c78f1b, 0x921a7a52    @ q3
        .word 0x3f561d79, 0xb36e4e60, 0xb6906d81, 0x25e34a5b    @ q4
        .word 0xad90b650, 0xddee0e55, 0x8c8252a9, 0x98ad43c3    @ q5
        .word 0xc1df7938, 0x563977bb, 0x82227322, 0xa8210987    @ q6
        .word 0x2aa30c9a, 0xb3f51445, 0xded3aae2, 0x31775369    @ q7
        .word 0xa0818849, 0x2122d272, 0x8a72114c, 0x279c877f    @ q8
        .word 0xb845e1cd, 0x2241b609, 0x4aa88db2, 0x490bdacf    @ q9
        .word 0xcc7d7c51, 0xe997e4bd, 0xa0eee989, 0x7ffb6c9f    @ q10
        .word 0xf5b99c11, 0xa0808204, 0xb620abe0, 0x702984e2    @ q11
        .word 0x660de584, 0xf4f2e33e, 0xc7e3f0ed, 0x21034c68    @ q12
        .word 0x4866aa32, 0x5067a132, 0x64deb730, 0xc23ce887    @ q13
        .word 0x15317d08, 0xe5247f45, 0x07f56135, 0xcd6c51f6    @ q14
        .word 0xf84beb42, 0x489b7d2c, 0x5798715d, 0xb20b767f    @ q15

