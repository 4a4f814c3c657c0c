@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef78

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0x86612649

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers r0, 1
        expect "the result (r0)", "0xffff8000", value, 32, 0xffff8000, 0xffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x80000000, 0x7f0a4c36, 0x654db662, 0x08063681    @ r0 to r3
        .word 0xb1eb91b6, 0xd7691419, 0xfb4b805d, 0x877de590    @ r4 to r7
        .word 0xb50838a7, 0xe0100ec1, 0x862b1e0e, 0x84687499    @ r8 to r11
        .word 0x1444e399, 0x1f00ef78, 0x07f36cb4, 0x872556a5    @ r12 to r15
        .word 0x654e12d6, 0x74ec2814, 0xb9c246a5, 0x4d6a8cf2    @ q0
        .word 0x1dd7fb46, 0x374e1303, 0xbe10ec55, 0x10bf6034    @ q1
        .word 0x16b072ae, 0xdafa5cbb, 0x9233a08a, 0x413c9e7f    @ q2
        .word 0x89bf7fed, 0xfd345423, 0x1475fdcc, 0x244e5078    @ q3
        .word 0xf40c38a9, 0xd9e84cbf, 0x6f4c94a0, 0x71585fe3    @ q4
        .word 0xbc151e73, 0x6fcd5776, 0xb437fe98, 0x8c3b97ac    @ q5
        .word 0xf46fad14, 0x1bcc84e7, 0xb6ca654a, 0x77f982f9    @ q6
        .word 0x366e4c8e, 0x9626bc7d, 0xb8d54546, 0x5b3d68b7    @ q7
        .word 0x2b7093cd, 0x447d8736, 0x0de60e13, 0x577d1b8d    @ q8
        .word 0x35d73190, 0x120694c0, 0x29a72f77, 0x1c63cf4e    @ q9
        .word 0x9c113d71, 0xab8d8ec0, 0x562092b0, 0x48f46409    @ q10
        .word 0xb04bb686, 0x2e816070, 0x7584381f, 0x3f56ea61    @ q11
        .word 0x197bf861, 0x995434e6, 0xef10a204, 0x7ed964b0    @ q12
        .word 0x817455ae, 0x2372be31, 0x9888d51d, 0x4afb25f6    @ q13
        .word 0xdfaec5a5, 0x8437bc0f, 0xde97d0fc, 0x24530886    @ q14
        .word 0x8d357742, 0xf15aaf57, 0x543dcae5, 0x5222feb7    @ q15

