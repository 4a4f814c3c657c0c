@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef70

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        @ Eight bytes for each lane of the arguments, then of the result.
        map 0x20000000, 0x5000, 0x5000
        write 0x20000000
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
        end_table

        call_tested f, 0xcccf7323

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000
        expect_untouched "the memory after buffer 0", 0x20000018, 0x20005000

        @ What this one must do.
        expect_calls 0
        expect "lane 0 of the result", "0x0", 0x20000008, 1, 0x0, 0x1
        expect "lane 1 of the result", "0x1", 0x20000010, 1, 0x1, 0x1
        b right

        .section .rodata
        .balign 4
scripts:
        .word 0

@ What is no argument is junk, and so are a narrow argument's upper bits
@ unless it is zeroext or signext.
@ Argument 1 is in r0.
at_entry:
        .word 0x20000000, 0x9bf153e4, 0x93d6f33c, 0x35377967    @ r0 to r3
        .word 0xa386efe3, 0x4530f8e2, 0x4949038b, 0x8ac2311e    @ r4 to r7
        .word 0xdcdf38af, 0x6d2bc886, 0x19c9cf94, 0xa05a2dfc    @ r8 to r11
        .word 0xb03b682f, 0x1f00ef70, 0x106e5a8d, 0x161e46b2    @ r12 to r15
        .word 0xd438b15b, 0x5706c5c5, 0x91a84f1a, 0xca7e6470    @ q0
        .word 0x40946a09, 0x9dde2b73, 0x30c64cd3, 0xbfea9b27    @ q1
        .word 0xd61f8192, 0x82ab106f, 0xb26af07f, 0x99b149fd    @ q2
        .word 0xf35fa196, 0x09891ab7, 0x1ac955dd, 0x4ec9c8fb    @ q3
        .word 0xfa726e97, 0x078a0e6a, 0xf52baddf, 0xea5e6ca7    @ q4
        .word 0x0c2731ad, 0x5f75723a, 0xf3bcdb4b, 0xb117a239    @ q5
        .word 0xf0ef0ff9, 0x9b24fd55, 0x9c3ad525, 0x451e48ca    @ q6
        .word 0x4808ec9a, 0xb07e83db, 0xc48d9cda, 0x6215817e    @ q7
        .word 0x910cbff4, 0xb6c0709f, 0x68bd5f31, 0xd8d37662    @ q8
        .word 0x1b828a7b, 0x566d562c, 0xa590d183, 0x612151af    @ q9
        .word 0xd1e14d6c, 0x93119a36, 0x5021aab7, 0x54eaf937    @ q10
        .word 0x5fde8445, 0x653515a2, 0x3dc5a5a6, 0x6c41fd68    @ q11
        .word 0xcc2bf6eb, 0xc5612336, 0x6747eff0, 0x20dd6f17    @ q12
        .word 0x946686c0, 0xe7f0838c, 0x10171909, 0x7d203605    @ q13
        .word 0x42be6f65, 0xc7e6d4c5, 0x97c43091, 0x09478c61    @ q14
        .word 0xe9b86781, 0x21240be4, 0xa3fd3434, 0x9ca851f7    @ q15

