@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef78

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0xc7712637

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0x0", value, 32, 0x0, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
@ Argument 2 is in r1.
@ Argument 3 is in r2.
@ Argument 4 is in r3.
at_entry:
        .word 0xffffffff, 0xffffffff, 0x00000000, 0xbec01f16    @ r0 to r3
        .word 0x142f13a9, 0x4b894aeb, 0xa5a80358, 0x7f23f13c    @ r4 to r7
        .word 0xbff9b804, 0x26b270cf, 0x1610a77a, 0xfe4503eb    @ r8 to r11
        .word 0x4e306213, 0x1f00ef78, 0x4d186c65, 0x93a696b2    @ r12 to r15
        .word 0xb25a4677, 0x36dcf531, 0x84478039, 0x83e3ab78    @ q0
        .word 0xa239684f, 0xbc0e929c, 0x9c4fba23, 0xcab9b8ba    @ q1
        .word 0x6a442781, 0x066c58a5, 0x6721e06b, 0x32d82169    @ q2
        .word 0x1b025df6, 0x57bb5bf4, 0x5f3db66d, 0x9590b4a8    @ q3
        .word 0x7aceb854, 0x2e2a8d38, 0xcf583d14, 0x3b5f2a29    @ q4
        .word 0xb1327193, 0x31323f6d, 0x1f5708ad, 0x8f21ec71    @ q5
        .word 0x1249b383, 0xbeb3e239, 0x508ce3f5, 0x7bf60e26    @ q6
        .word 0xdfc14193, 0x38c546eb, 0x53eeabd7, 0x7a2f48e0    @ q7
        .word 0xd48d885d, 0x6f934417, 0xd5f6d8dd, 0x41d38ad5    @ q8
        .word 0x132ff168, 0xd3de1757, 0xc7bb1fa9, 0xa854fdc7    @ q9
        .word 0x11e7e5be, 0x273e69a3, 0xe63ea6ae, 0x50a87b0d    @ q10
        .word 0x96f53ee9, 0x3abf3e4a, 0xe9ccc992, 0x107f94fa    @ q11
        .word 0x3f452049, 0x11f45c78, 0x553b0bd0, 0x0a5d9576    @ q12
        .word 0x157ea183, 0xef5d4f3e, 0x212ff45b, 0xa009b836    @ q13
        .word 0x66e84c3b, 0x331ae5c1, 0x792bc443, 0x08b53539    @ q14
        .word 0x71e41c4d, 0x3aaa3fbb, 0x2c2ad8a4, 0xb50ae679    @ q15

