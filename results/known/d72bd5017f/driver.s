@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef68

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0xb4d1e089

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 2
        expect "the result (r1:r0)", "0x8000000000000000", value, 64, 0x8000000000000000, 0xffffffffffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x76a33b00, 0x041e0760, 0x992adde9, 0xcfd983c9    @ r0 to r3
        .word 0x1ff1132a, 0x2e31a9ed, 0x0805ba3d, 0xf2e38462    @ r4 to r7
        .word 0x863ffd51, 0x8a894420, 0x328a619c, 0x0df69f85    @ r8 to r11
        .word 0x2c09cf55, 0x1f00ef68, 0x5870be55, 0x49ea8b79    @ r12 to r15
        .word 0x823398b3, 0x27efa91e, 0x689a8d33, 0xe4837da5    @ q0
        .word 0xa6666c65, 0xaa334b90, 0x70ac7f6f, 0xe6025ca7    @ q1
        .word 0xb53137c6, 0x97f9a6b7, 0xb7146e3e, 0xf74e6006    @ q2
        .word 0x991e80af, 0x4f473d1b, 0xd102115e, 0xa1a6049f    @ q3
        .word 0x0c6ba5f0, 0x1337039a, 0x9a92286a, 0x8c99ba81    @ q4
        .word 0x2e7dbcbe, 0xc91d6358, 0xd2fd98f8, 0xf9312571    @ q5
        .word 0x94e42f22, 0x7b380756, 0x4e64b28f, 0x7c25dc1f    @ q6
        .word 0xa002cd89, 0x406acca4, 0x6c3eee68, 0xf75b058d    @ q7
        .word 0x47e3333d, 0xab6b0e5f, 0xb91702cd, 0xfe488e09    @ q8
        .word 0xb5e433b0, 0xefa70776, 0xe6259823, 0x077a2f3d    @ q9
        .word 0xe2ac210a, 0xf9e9a84f, 0xa419c4eb, 0x9b0f9085    @ q10
        .word 0x02fc38c0, 0xee5872f6, 0xaae994ad, 0x4813d086    @ q11
        .word 0x1b935180, 0x5f2ee8be, 0xdf2ffafa, 0x53154393    @ q12
        .word 0xcdd94165, 0x3c9c2c60, 0x38b25317, 0xb9f5bb4b    @ q13
        .word 0x22ef5fc3, 0xa62d4f75, 0xe203dc70, 0x6909772d    @ q14
        .word 0x4a6ee94f, 0x9cb65950, 0xe12ba16f, 0xb83173fa    @ q15

