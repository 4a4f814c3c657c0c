@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef80

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0xc4b910f1

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 2
        expect "the result (r1:r0)", "0xfffffffe", value, 64, 0xfffffffe, 0xffffffffffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r1:r0.
at_entry:
        .word 0x00000000, 0x00000000, 0xaf716564, 0x35637ad9    @ r0 to r3
        .word 0xcac9e0fd, 0xb746bb68, 0xe2a8b45a, 0xa9cab5e1    @ r4 to r7
        .word 0x7a1dd5f8, 0xa97f8cf5, 0x9bf18009, 0x87570e1b    @ r8 to r11
        .word 0x2547e4bd, 0x1f00ef80, 0x61fdbad0, 0x13bcf912    @ r12 to r15
        .word 0x2dc12f02, 0x15e590b3, 0x090389ef, 0xb168eafa    @ q0
        .word 0xc737ac9a, 0x5c4c882d, 0x72c67dbd, 0x71dc6875    @ q1
        .word 0x1bc2e249, 0x752ceb39, 0xd0be91f5, 0xed94fa1e    @ q2
        .word 0xbfcb29cd, 0xd392c00b, 0xeef56afc, 0x3c951a1d    @ q3
        .word 0x46ddd86e, 0xc1e2eafe, 0x2b42905c, 0x059ba491    @ q4
        .word 0xe6626c54, 0x0474e099, 0x6b1df399, 0xfbcf3fbd    @ q5
        .word 0xb07b9c7c, 0x24fc210c, 0x8a505409, 0x5a6c3773    @ q6
        .word 0x7d20511a, 0xbb12cd10, 0x35896fab, 0xc9b884c7    @ q7
        .word 0xc9655a63, 0x621cfc28, 0xa274e8bc, 0x098c7c9d    @ q8
        .word 0x7e380f44, 0x1c64cc44, 0xe0a1bd7f, 0x220b968b    @ q9
        .word 0xcde99fb4, 0x6030cb44, 0x71a01055, 0x3c387c10    @ q10
        .word 0xf1202fa5, 0xd024584f, 0xfbd3f7aa, 0x2ef6da90    @ q11
        .word 0xe87b633b, 0x80e8a84f, 0x3ed24c63, 0xc69cd22c    @ q12
        .word 0xc41c32f8, 0xe1634c44, 0xb5bc5f2d, 0x02e51d28    @ q13
        .word 0xd92f8ff9, 0x4358b99d, 0x7238564c, 0xed244263    @ q14
        .word 0x4ef394c5, 0x1d969f93, 0x23851628, 0xce442828    @ q15

