@ Calls the function of repro.ll on one input. checks.s defines the macros.

        .set HARD_FLOAT, 1
        .set MAY_USE_OTHER_INSTRUCTIONS, 0
        .set STACK_BOTTOM, 0x1ec0f000
        .set CALLER_FRAME, 0x1f00ef60

main:
        @ The stack, with any arguments on it. The registers are at_entry, below.
        map STACK_BOTTOM, 0x400000, 0x10000

        @ Eight bytes for each lane of the arguments, then of the result.
        map 0x20000000, 0x5000, 0x5000
        write 0x20000000
          .byte 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
          .byte 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
        end_table

        call_tested f, 0x9c86013c

        @ What every function must keep to.
        bl check_preserved_registers
        expect_untouched "the caller's frame", CALLER_FRAME, 0x1f00f000
        expect_untouched "the memory after buffer 0", 0x20000018, 0x20005000

        @ What this one must do.
        expect_calls 0
        expect "lane 0 of the result", "0x1", 0x20000008, 1, 0x1, 0x1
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
        .word 0x20000000, 0x20abe0a0, 0x2984e2b6, 0x0de58470    @ r0 to r3
        .word 0xf2e33e66, 0xe3f0edf4, 0x034c68c7, 0x66aa3221    @ r4 to r7
        .word 0x67a13248, 0xdeb73050, 0x3ce88764, 0x317d08c2    @ r8 to r11
        .word 0x247f4515, 0x1f00ef60, 0x6c51f607, 0x4beb42cd    @ r12 to r15
        .word 0x9b7d2cf8, 0x98715d48, 0x0b767f57, 0x5bf344b2    @ q0
        .word 0x438bab77, 0x4c526f0c, 0x06e945f0, 0x6d78dbfc    @ q1
        .word 0x54512fc9, 0x191da882, 0x785d55f8, 0xf5aea289    @ q2
        .word 0x78afa050, 0xafe59f20, 0x5f8e61dd, 0x83b96d9f    @ q3
        .word 0x454bcc2a, 0xad2d78c2, 0x704feeeb, 0x7aae323b    @ q4
        .word 0x254ec239, 0xa9651b4b, 0xa39e93d1, 0x6b6f1e1c    @ q5
        .word 0x7bc44643, 0x1f30da2d, 0x7d2673fe, 0x884bda05    @ q6
        .word 0x28e281ca, 0xf5834cd4, 0x407f4f5b, 0x8f114c2f    @ q7
        .word 0x079b0e47, 0xeb6afa4e, 0xd7dd94b7, 0x0f937afb    @ q8
        .word 0x6a046106, 0x14ba9395, 0x834c8426, 0xdbf1f957    @ q9
        .word 0xd23cfc85, 0xc7a6030b, 0x468b5da7, 0x4fc796b4    @ q10
        .word 0x17541751, 0xb034bc0a, 0x8b5aadd4, 0xc11ab79f    @ q11
        .word 0xcb9451f4, 0x4cef2457, 0xc4da20f2, 0x4dd17e83    @ q12
        .word 0xef53d891, 0xd6dc839e, 0x14a26143, 0x1f13cb16    @ q13
        .word 0x34e16482, 0x2ad4256e, 0x7dc8f6ec, 0xbfecb2f2    @ q14
        .word 0xe4eef434, 0xef8823ee, 0x75f23198, 0xc3d17c70    @ q15

