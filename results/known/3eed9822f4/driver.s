@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef70

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x159d2bd0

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
at_entry:
        .word 0xa59110cb, 0x1233304e, 0x3c0492a3, 0x31fdfebf    @ r0 to r3
        .word 0x1f39b9db, 0xc9333922, 0x6eacf538, 0x1f882de4    @ r4 to r7
        .word 0x81e0b823, 0xbba19e41, 0x93021d81, 0xef932466    @ r8 to r11
        .word 0x028829cb, 0x1f00ef70, 0x53e6d659, 0x26ec7c95    @ r12 to r15
        .word 0x1699c65a, 0xbac760fa, 0xa440d454, 0x1a5ee7cd    @ q0
        .word 0x616f6a86, 0x728f88a8, 0x30ad9299, 0x5431c79f    @ q1
        .word 0x402e2462, 0xf006cd76, 0x4f898f2c, 0xee985aaa    @ q2
        .word 0x3a331165, 0x7f6f7cb8, 0xabfb613c, 0xbcdd8009    @ q3
        .word 0x57975fe3, 0x9d0d51e6, 0x68362620, 0x1c1fd764    @ q4
        .word 0x22e44e1c, 0x14280f27, 0x208aea29, 0xfa9e7f16    @ q5
        .word 0x62a52468, 0xd405da23, 0xc273396c, 0x0980a51a    @ q6
        .word 0xa7e3c775, 0x7a534c63, 0xf06ca6b2, 0x9223f21d    @ q7
        .word 0xe5f11e09, 0xbddc13f8, 0x96549b54, 0x592cef23    @ q8
        .word 0x151c9aca, 0x3a53162a, 0x2981fb33, 0x50a51fda    @ q9
        .word 0x739185be, 0x3273c89d, 0x4a64db4f, 0x295e11d6    @ q10
        .word 0x93613a9b, 0xead4f00f, 0x0ae005d3, 0x0a91d32e    @ q11
        .word 0xcdadaa71, 0x224dfc62, 0x615be79d, 0xe7b9f1cc    @ q12
        .word 0xca4fe32d, 0x191ff13b, 0xf33798b9, 0x283ab962    @ q13
        .word 0x029c3a24, 0xb48a3d14, 0x6a7e4537, 0xfbc02114    @ q14
        .word 0x946c486d, 0x489f790e, 0x48796dbd, 0x274ec85c    @ q15

