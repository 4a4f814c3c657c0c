@ ---- Routines. They keep r4 to r10, in which the macros pass a check's place and values. ----

        .set SYS_EXIT_GROUP, 248
        .set SYS_WRITE, 4
        .set SYS_SETITIMER, 104
        .set SYS_RT_SIGACTION, 174
        .set SYS_SIGALTSTACK, 186
        .set SYS_MMAP2, 192
        .set SIGILL, 4
        .set SIGVTALRM, 26
        .set REGISTER_BYTES, 320

        .macro say string
        text r0, "\string"
        bl print
        .endm

@ A system call of the set-up, which must succeed.
        .macro must number
        mov r7, #\number
        svc #0
        cmn r0, #4096
        bhi broken
        .endm

        function _start
        load sp, driver_stack
        load r0, signal_stack
        mov r1, #0
        must SYS_SIGALTSTACK
        .irp signal, SIGILL, 5, 7, 8, 11, SIGVTALRM     @ and SIGTRAP, SIGBUS, SIGFPE, SIGSEGV
        mov r0, #\signal
        load r1, signal_action
        mov r2, #0
        mov r3, #8
        must SYS_RT_SIGACTION
        .endr
        b main

@ r0: address, r1: size.
map_memory:
        push {r4, r5, r7, lr}
        mov r2, #3                      @ PROT_READ | PROT_WRITE
        mov r3, #0x32                   @ MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS
        mvn r4, #0
        mov r5, #0
        must SYS_MMAP2
        pop {r4, r5, r7, pc}

@ From r0 up to r1.
fill_with_junk:
        mov r2, #JUNK & 0xff
1:      cmp r0, r1
        bxhs lr
        strb r2, [r0], #1
        b 1b

@ The bytes from r1 up to r2, to r0.
copy:   cmp r1, r2
        bxeq lr
        ldrb r3, [r1], #1
        strb r3, [r0], #1
        b copy

prepare_entry:
        @ The alarm counts processor time, so that a busy machine does not look like a hang.
        mov r0, #1                      @ ITIMER_VIRTUAL
        load r1, time_limit
        mov r2, #0
        must SYS_SETITIMER
        load r0, saved_r0
        load r1, at_entry
        add r2, r1, #REGISTER_BYTES
        b copy

@ Goes to the script of the next call, if there is one.
next_call:
        load r0, calls_made
        ldr r1, [r0]
        add r2, r1, #1
        str r2, [r0]
        load r0, scripts
        ldr r0, [r0, r1, lsl #2]
        cmp r0, #0
        bxne r0
        text r4, "the number of calls"
        mov r5, r1
        mov r6, r2
        b check_word

        .macro clobber_saved first, size
        load r0, saved_\first
        add r1, r0, #\size
        bl fill_with_junk
        .endm

@ r0: the size of the stack arguments.
clobber_scratch:
        push {r4, lr}
        load r1, saved_sp
        ldr r2, [r1]
        add r1, r2, r0
        sub r0, r2, #4096
        load r2, STACK_BOTTOM
        cmp r0, r2
        movlo r0, r2
        load r2, CALLER_FRAME           @ a stray store there must stay to be seen
        cmp r1, r2
        movhi r1, r2
        bl fill_with_junk
        clobber_saved r0, 16
        clobber_saved r12, 4
        clobber_saved s0, 64
        clobber_saved s32, 128
        pop {r4, pc}

@ r4: place, r5: expected, r6: actual.
check_word:
        cmp r5, r6
        bxeq lr
        mov r0, r4
        bl print
wrong_word:
        say ": expected "
        mov r0, r5
        bl print_word
actual_word:
        say ", actual "
        mov r0, r6
        bl print_word
        b wrong

@ r0: address, r1: the table of `expect`, r4: place, r5: the expected value as text, r6: width.
check_lane:
        ldr r8, [r0]
        ldr r9, [r0, #4]
        vmov d0, r8, r9
        rsb r0, r6, #64                 @ clears the bits above the width
        vdup.32 d1, r0
        vneg.s32 d2, d1
        vshl.u64 d0, d0, d1
        vshl.u64 d3, d0, #1             @ d3 loses the sign as well
        vshr.u64 d3, d3, #1
        vshl.u64 d0, d0, d2
        vshl.u64 d3, d3, d2
        vmov r8, r9, d0
        vldm r1, {d4-d6}
        vand d0, d0, d5
        veor d0, d0, d4
        vmov r0, r1, d0
        orrs r0, r0, r1
        bne 1f
        vmov r0, r1, d6
        orrs r2, r0, r1
        bxeq lr
        vmov r2, r3, d3
        subs r0, r0, r2
        sbcs r1, r1, r3
        bxlo lr
1:      bl print_expected_text
        mov r0, r8
        mov r1, r9
        bl print_hex
        b wrong

@ r4: place, r5: expected, r6: actual, all as text.
wrong_text:
        bl print_expected_text
        mov r0, r6
        bl print
        b wrong

print_expected_text:
        push {r4, lr}
        mov r0, r4
        bl print
        say ": expected "
        mov r0, r5
        bl print
        say ", actual "
        pop {r4, pc}

@ r0: address, r1 to r2: the table of `expect_bytes`, r4: place.
check_bytes:
        mov r8, #0
1:      cmp r1, r2
        bxeq lr
        ldrb r5, [r1], #1
        ldrb r9, [r1], #1
        ldrb r6, [r0, r8]
        and r3, r6, r9
        cmp r3, r5
        addeq r8, r8, #1
        beq 1b
wrong_byte:
        say "byte "
        mov r0, r8
        bl print_word
        say " of "
        mov r0, r4
        bl print
        cmp r9, #0xff
        beq wrong_word
        say ": expected "
        mov r0, r5
        bl print_word
        say " under the mask "
        mov r0, r9
        bl print_word
        b actual_word

@ From r0 up to r1. r4: place.
check_junk:
        mov r5, #JUNK & 0xff
        mov r9, #0xff
        sub r1, r1, r0
        mov r8, #0
1:      cmp r8, r1
        bxeq lr
        ldrb r6, [r0, r8]
        cmp r6, r5
        bne wrong_byte
        add r8, r8, #1
        b 1b

        .macro preserved name, offset
        text r4, "the preserved register \name"
        ldr r5, [r8, #\offset]
        ldr r6, [r9, #\offset]
        bl check_word
        .endm

@ sp comes first, because a wrong sp also restores the others from the wrong slots.
check_preserved_registers:
        mov r10, lr
        load r8, at_entry
        load r9, saved_r0
        preserved sp, 52
        .irp n, 4, 5, 6, 7, 8, 9, 10, 11
        preserved r\n, 4*\n
        .endr
        .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
        preserved s\n, 64+4*\n
        .endr
        bx r10

@ r0: the signal, r2: its ucontext.
on_signal:
        mov r4, r0
        ldr r5, [r2, #92]
        load r0, is_code_to_blame
        ldr r0, [r0]
        cmp r0, #0
        beq broken
        cmp r4, #SIGVTALRM
        bne 1f
        say "the run: expected a return, actual a hang"
        b 2f
1:      say "the run: expected a return, actual a trap with signal "
        mov r0, r4
        bl print_word
2:      say " at pc "
        mov r0, r5
        bl print_word
wrong:  say "\n"
        mov r0, #EXIT_WRONG
        b exit
broken: say "the driver itself failed\n"
        mov r0, #EXIT_BROKEN
        b exit
right:  mov r0, #EXIT_RIGHT
exit:   mov r7, #SYS_EXIT_GROUP
        svc #0

@ r0: a string that ends with a zero.
print:  push {r7, lr}
        mov r1, r0
        mvn r2, #0
1:      add r2, r2, #1
        ldrb r3, [r1, r2]
        cmp r3, #0
        bne 1b
        mov r0, #1
        mov r7, #SYS_WRITE
        svc #0
        pop {r7, pc}

print_word:
        mov r1, #0
@ r1:r0, without leading zeros.
print_hex:
        load r2, digits_end
1:      and r3, r0, #15
        cmp r3, #10
        addlo r3, r3, #'0'
        addhs r3, r3, #'a' - 10
        strb r3, [r2, #-1]!
        lsr r0, r0, #4
        orr r0, r0, r1, lsl #28
        lsr r1, r1, #4
        orrs r3, r0, r1
        bne 1b
        mov r3, #'x'
        strb r3, [r2, #-1]!
        mov r3, #'0'
        strb r3, [r2, #-1]!
        mov r0, r2
        b print

        .section .rodata
        .balign 4
        .type on_signal, %function
signal_action:  .word on_signal, 0x08000004, 0, 0, 0    @ SA_ONSTACK | SA_SIGINFO
signal_stack:   .word signal_stack_bottom, 0, 32768
time_limit:     .word 0, 0, 2, 0                        @ two seconds

        .bss
        .balign 8
        .space 4096                     @ keeps a store just past a global off the driver's state
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
saved_r\n:      .space 4
        .endr
saved_sp:       .space 4
saved_lr:       .space 8
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
saved_s\n:      .space 4
        .endr
                .space 64
saved_s32:      .space 128              @ d16 to d31
value:          .space 24
calls_made:     .space 4
is_code_to_blame: .space 4
                .space 23
digits_end:     .space 1
signal_stack_bottom: .space 32768
                .space 1024
driver_stack:   .space 4096
        .text

