@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef60

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x1b6af148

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
@ Argument 1 is in r0.
at_entry:
        .word 0x00000000, 0x4f4acb88, 0xa50cdc5f, 0x58eaf4a7    @ r0 to r3
        .word 0x2730c10c, 0xe4255140, 0xe3c6795f, 0x267d9d7a    @ r4 to r7
        .word 0xd6730387, 0x830ba345, 0x9f2735d1, 0xe6d202fb    @ r8 to r11
        .word 0xc12776b0, 0x1f00ef60, 0x1fd53cb5, 0x0478be2e    @ r12 to r15
        .word 0xf4a1064c, 0xb4f0265c, 0x187eb1b3, 0x7fc62586    @ q0
        .word 0x48c75172, 0x9bb0ad35, 0x3b041a26, 0xd148d8ce    @ q1
        .word 0x4692eb60, 0xddc25033, 0x364feae3, 0xf70aa25c    @ q2
        .word 0xc2de23cf, 0x06d7c920, 0x78b9d46b, 0x4642cad2    @ q3
        .word 0xc82588bb, 0x64b396d6, 0xe846807f, 0xe0b9f1ed    @ q4
        .word 0x1941d1e4, 0xef801099, 0x9778f976, 0x9434f2f7    @ q5
        .word 0x1a293779, 0x391e083e, 0x9240126e, 0xfbcb7bfb    @ q6
        .word 0xabd5c52c, 0xee179033, 0x2bbd1434, 0xa3939346    @ q7
        .word 0xe84cdeab, 0xaabaa668, 0xf996ac44, 0x8d179558    @ q8
        .word 0xfc907c7a, 0x6504a2c0, 0xdb6ba597, 0x6c101c5d    @ q9
        .word 0x41c7b47d, 0x1d2f4bda, 0x101f2d3f, 0xbd7e4192    @ q10
        .word 0xcf4a538c, 0xe0d0331c, 0xfa587a2a, 0x6460efdc    @ q11
        .word 0x517cc6b3, 0x1449d8e0, 0xc5c8e91e, 0xad9a2d6f    @ q12
        .word 0xc55c451b, 0xd9df29a3, 0xd603e713, 0xdc4889d9    @ q13
        .word 0x96e23708, 0xbbbc12ca, 0x29531fe8, 0x479b8a21    @ q14
        .word 0x5eaa29f4, 0x69c6dd29, 0x225ac27e, 0x623acb62    @ q15

