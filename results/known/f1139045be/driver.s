@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef70

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        call_tested f, 0xf53d2f9d

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000

        @ What this one must do.
        expect_calls 0
        from_registers s0, 2
        expect "the result (d0)", "0x8000000000000000", value, 64, 0x8000000000000000, 0xffffffffffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in s0.
at_entry:
        .word 0xe5928738, 0x623783a0, 0xc36ff0a4, 0x7b7f33ab    @ r0 to r3
        .word 0xe9494a14, 0x1fc6ab5f, 0x3646f7d5, 0xd9d3a488    @ r4 to r7
        .word 0xa004eb64, 0x4f4d7c17, 0x46210ea2, 0x3ccbc26d    @ r8 to r11
        .word 0xb3a6fa9c, 0x1f00ef70, 0x559e16b9, 0xe0a77aeb    @ r12 to r15
        .word 0x80000000, 0x3752441a, 0xc32085ce, 0x7b3184bc    @ q0
        .word 0xbe154da7, 0xaf698373, 0x90a7cf16, 0xc5ca52a5    @ q1
        .word 0x67c14f87, 0x610c94f6, 0x64408caf, 0xe7838818    @ q2
        .word 0xa89c424a, 0xdd5836d2, 0xf8a7b3e8, 0xedacbb86    @ q3
        .word 0xf42cfc63, 0xb0a1e080, 0x20ebe778, 0x6941c8e2    @ q4
        .word 0x43e05b58, 0x7b335ff7, 0x87ee3710, 0x70d04274    @ q5
        .word 0x34f8bfc3, 0xc679cae2, 0x34dc05e3, 0x58d8e202    @ q6
        .word 0xc65186bd, 0xb3d4c060, 0xeaaa144f, 0x2ed275b5    @ q7
        .word 0xa5aa670f, 0x7fde095d, 0x28e0212e, 0x617d129e    @ q8
        .word 0x7561dcba, 0xd4958189, 0xfd607b37, 0x585efb25    @ q9
        .word 0x4c4b21c3, 0xd3f0363a, 0x2b0e4a44, 0x6308f369    @ q10
        .word 0x2e100beb, 0xeff8dcbd, 0x2f2fd137, 0x7a3503d7    @ q11
        .word 0xf7e41574, 0x7f920a3c, 0xa24c3e9b, 0x1958128c    @ q12
        .word 0xbbf72752, 0xcc7cce63, 0x4c23d458, 0x57416cef    @ q13
        .word 0xd6fd63fd, 0xedc6276d, 0x7945d6f5, 0x3a4376b2    @ q14
        .word 0xd1cb9ea5, 0x7e8ec918, 0x77352e2b, 0x32e2069d    @ q15

