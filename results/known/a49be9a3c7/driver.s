@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 0
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef68

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        @ Eight bytes for each lane of the arguments, then of the result.
        map 0x20000000, 0x5000, 0x5000
        write 0x20000000
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
        end_table

        call_tested f, 0xba22d574

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000
        expect_untouched "the memory after buffer 0", 0x20000020, 0x20005000

        @ What this one must do.
        expect_calls 0
        expect "lane 0 of the result", "0x0", 0x20000010, 64, 0x0, 0xffffffffffffffff
        expect "lane 1 of the result", "0x0", 0x20000018, 64, 0x0, 0xffffffffffffffff
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x20000000, 0x4b254ec2, 0xd1a9651b, 0x1ca39e93    @ r0 to r3
        .word 0x436b6f1e, 0x2d7bc446, 0xfe1f30da, 0x057d2673    @ r4 to r7
        .word 0xca884bda, 0xd428e281, 0x5bf5834c, 0x2f407f4f    @ r8 to r11
        .word 0x478f114c, 0x1f00ef68, 0xb7eb6afa, 0xfbd7dd94    @ r12 to r15
        .word 0x060f937a, 0x956a0461, 0x2614ba93, 0x57834c84    @ q0
        .word 0x85dbf1f9, 0x0bd23cfc, 0xa7c7a603, 0xb4468b5d    @ q1
        .word 0x514fc796, 0x0a175417, 0xd4b034bc, 0x9f8b5aad    @ q2
        .word 0xf4c11ab7, 0x57cb9451, 0xf24cef24, 0x83c4da20    @ q3
        .word 0x914dd17e, 0x9eef53d8, 0x43d6dc83, 0x1614a261    @ q4
        .word 0x821f13cb, 0x6e34e164, 0xec2ad425, 0xf27dc8f6    @ q5
        .word 0x34bfecb2, 0xeee4eef4, 0x98ef8823, 0x7075f231    @ q6
        .word 0x73c3d17c, 0xb60e2e05, 0xadfea4b9, 0x94fc734f    @ q7
        .word 0xf69b6a37, 0x3b2d3643, 0xdd20e921, 0xba0ad439    @ q8
        .word 0x22e29251, 0xd6a680e1, 0x45c6cf05, 0xf7f7a8b5    @ q9
        .word 0x8817f445, 0xe1158a8e, 0xd0182754, 0x80974030    @ q10
        .word 0x560aab15, 0x66d3bcdc, 0xc874b5b7, 0x73f827ba    @ q11
        .word 0x0b457e61, 0x0ed9b75e, 0xaac47b16, 0x489f7299    @ q12
        .word 0xfe1e2b93, 0xa0ddb1e2, 0x7122a513, 0xc206fc6c    @ q13
        .word 0xd21e9a58, 0x20ae214f, 0x96c009ea, 0xf83a899b    @ q14
        .word 0x09d3b263, 0xf373e520, 0x935862e1, 0xf8ecf534    @ q15

