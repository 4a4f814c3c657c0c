@ ---- Routines. They keep r4 to r10, in which the macros pass a check's place and values. ----

        .set SYS_EXIT_GROUP, 248
        .set SYS_WRITE, 4
        .set SYS_MUNMAP, 91
        .set SYS_SETITIMER, 104
        .set SYS_MPROTECT, 125
        .set SYS_RT_SIGRETURN, 173
        .set SYS_RT_SIGACTION, 174
        .set SYS_SIGALTSTACK, 186
        .set SYS_MMAP2, 192
        .set SYS_SET_TLS, 0xf0005
        .set SIGILL, 4
        .set SIGTRAP, 5
        .set SIGBUS, 7
        .set SIGFPE, 8
        .set SIGSEGV, 11
        .set SIGVTALRM, 26
        .set CONTEXT_SP, 84
        .set CONTEXT_PC, 92
        .set CONTEXT_CPSR, 96
        .set THUMB_BIT, 0x20
        .set FPSCR_MODES, 0x07ff9f00
        .set FPSCR_DEFAULT, THUMB_ONLY << 18    @ no tail predication
        .set REGISTER_BYTES, 320

@ A system call of the set-up, which must succeed.
        .macro must number
        mov r7, #\number
        svc #0
        cmn r0, #4096
        bhi broken
        .endm

        function _start
        mov r0, sp
        load sp, driver_stack
        @ qemu-arm's own stack lies where many chips have devices, and would hide a stray access.
        lsr r0, r0, #24
        cmp r0, #0x30
        blo 1f
        lsl r0, r0, #24
        mov r1, #1 << 24
        mov r7, #SYS_MUNMAP
        svc #0
1:      load r0, signal_stack
        mov r1, #0
        must SYS_SIGALTSTACK
        .irp signal, SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGVTALRM
        mov r0, #\signal
        load r1, signal_action
        mov r2, #0
        mov r3, #8
        must SYS_RT_SIGACTION
        .endr
        load r0, thread_pointer
        load r7, SYS_SET_TLS
        svc #0
        mov r0, #FPSCR_DEFAULT
        put r0, saved_fpscr
        load r0, CALLER_FRAME
        put r0, lowest_store
        load r0, volatile_accesses
        put r0, next_volatile
        load r0, saved_r0
        load r1, at_entry
        add r2, r1, #REGISTER_BYTES
        bl copy
        b main

@ r0: the address, which it keeps. r1: the size.
map_memory:
        push {r4, r5, r7, lr}
        mov r2, #PROT_READ | PROT_WRITE
        mov r3, #0x32                   @ MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS
        mvn r4, #0
        mov r5, #0
        mov r7, #SYS_MMAP2
        mov ip, r0
        svc #0
        cmp r0, ip
        popeq {r4, r5, r7, pc}
        mov r4, ip
        say "qemu-arm cannot map the page at "
        mov r0, r4
        bl print_word
        say "\n"
        b broken

@ From r0 up to r1.
fill_with_junk:
        load r2, JUNK
1:      cmp r0, r1
        bxhs lr
        orr r3, r0, r1
        tst r3, #3
        streq r2, [r0], #4
        strbne r2, [r0], #1
        b 1b

@ The bytes from r1 up to r2, to r0.
copy:   cmp r1, r2
        bxeq lr
        ldrb r3, [r1], #1
        strb r3, [r0], #1
        b copy

@ The alarm counts processor time, so that a busy machine does not look like a hang.
start_timer:
        push {r7, lr}
        mov r0, #1                      @ ITIMER_VIRTUAL
        load r1, time_limit
        mov r2, #0
        must SYS_SETITIMER
        pop {r7, pc}

@ The rest of save_registers.
enter_driver:
        blame 0
        get r0, saved_lr
        put r0, saved_pc
        put r0, culprit
        mov r0, #1
        put r0, is_culprit_a_call
        vmrs r0, fpscr
        put r0, saved_fpscr
        load r0, saved_s0
        vstm r0!, {s0-s31}
        load r1, HAS_D32
        cmp r1, #0
        beq open_pages
        .inst 0xecc00b20                @ vstm r0, {d16-d31}
        b open_pages

return_to_caller:
        load r0, JUNK
@ Goes to the tested code with the saved registers, and the flags of r0.
resume: mov r4, r0
        bl close_pages
        blame 1
        get r0, saved_fpscr
        vmsr fpscr, r0
        load r0, saved_s0
        vldm r0!, {s0-s31}
        load r1, HAS_D32
        cmp r1, #0
        beq 1f
        .inst 0xecd00b20                @ vldm r0, {d16-d31}
1:      load r0, saved_r0
        .if THUMB_ONLY
        msr APSR_nzcvqg, r4
        ldr sp, [r0, #52]
        ldrd lr, ip, [r0, #56]
        ldm r0, {r0-r11}
        bx ip
        .else
        msr CPSR_fs, r4
        .inst 0xe890ffff                @ ldm r0, {r0-pc}
        .endif

@ The functions that an input may point to. Each is entered in Thumb, at an address of its own.
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        declared callback_\n
        .pushsection .callbacks, "ax"
        .if !THUMB_ONLY
        .inst 0x46c04778                @ `bx pc` in Thumb
        .endif
        ldr pc, 1f
1:      .word callback_\n
        .balign 16
        .popsection
        .endr

@ Goes to the script of the next call, if there is one.
next_call:
        bl check_no_volatile_due
        get r1, calls_made
        add r2, r1, #1
        put r2, calls_made
        load r0, scripts
        ldr r0, [r0, r1, lsl #2]
        cmp r0, #0
        orr r0, r0, #THUMB_ONLY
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

@ r0: the size of the stack arguments, r1: how much of the stack below them is overwritten.
clobber_core:
        push {r4, lr}
        get r2, saved_sp
        sub r3, r2, r1
        add r1, r2, r0
        load r0, STACK_BOTTOM
        cmp r0, r3
        movlo r0, r3
        load r2, CALLER_FRAME           @ a stray store there must stay to be seen
        cmp r1, r2
        movhi r1, r2
        bl fill_with_junk
        clobber_saved r0, 16
        clobber_saved r12, 4
        clobber_saved lr, 4
        pop {r4, pc}

clobber_vfp:
        push {r4, lr}
        clobber_saved s0, 64
        clobber_saved s32, 128
        load r0, JUNK&0xf0000000|FPSCR_DEFAULT
        put r0, saved_fpscr
        pop {r4, pc}

@ r8: the place of the call.
check_call_state:
        get r6, saved_sp
        ands r6, r6, #7
        beq check_float_modes
        say "sp modulo 8 at "
1:      mov r4, r8
        mov r5, #0
        b check_word
check_float_modes:
        get r6, saved_fpscr
        eor r6, r6, #FPSCR_DEFAULT
        load r0, FPSCR_MODES
        ands r6, r6, r0
        bxeq lr
        say "the modes in FPSCR at "
        b 1b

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

@ r0: address, r1: the table of `expect`, r3: size, r4: place, r5: the expected value as text.
check_lane:
        mov r8, #0
        mov r9, #0
2:      subs r3, r3, #1
        .if BIG_ENDIAN
        ldrb r2, [r0], #1
        .else
        ldrb r2, [r0, r3]
        .endif
        lsl r9, r9, #8
        orr r9, r9, r8, lsr #24
        orr r8, r2, r8, lsl #8
        bne 2b
        ldm r1!, {r2, r3}               @ the bits below the sign
        and r6, r8, r2
        and r7, r9, r3
        adds r2, r2, r2
        adc r3, r3, r3
        orr r2, r2, #1
        and r8, r8, r2
        and r9, r9, r3
        ldm r1!, {r0, r2, r3, ip}
        and r0, r0, r8
        and r2, r2, r9
        cmp r0, r3
        cmpeq r2, ip
        bne 1f
        ldm r1, {r0, r1}
        orrs r2, r0, r1
        bxeq lr
        subs r0, r0, r6
        sbcs r1, r1, r7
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
        ldrh r5, [r1], #2
        lsr r9, r5, #8
        and r5, r5, #0xff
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

@ r0: the signal, r1: its siginfo, r2: its ucontext.
        function on_signal
        mov r9, r0
        ldr r4, [r1, #12]               @ the address
        mov r11, r2
        get r0, planted_at
        cmp r0, #0
        bne 1f
        ldr r0, [r11, #CONTEXT_PC]
        skip_unless_within r0, driver_start, driver_end, 2f
        b 1f
2:      put r0, culprit
        mov r0, #0
        put r0, is_culprit_a_call
1:      cmp r9, #SIGVTALRM
        beq hang
        get r0, is_code_to_blame
        cmp r0, #0
        beq broken
        cmp r9, #SIGBUS
        beq misaligned
        cmp r9, #SIGSEGV
        bleq on_fault
        cmp r9, #SIGTRAP
        bleq on_breakpoint
        say "the run: expected a return, actual a trap with signal "
        mov r0, r9
        bl print_word
        cmp r9, #SIGILL
        bne wrong_by_culprit
        say " for an undefined instruction"
        b wrong_by_culprit

hang:   say "the run: expected a return, actual a hang"
        b wrong_by_culprit

@ r4: the address.
misaligned:
        say "the run: expected a return, actual a misaligned access to "
        mov r0, r4
        bl print_address
        b wrong_by_culprit

        .section .rodata
        .balign 4
signal_action:  .word on_signal, 0x48000004, 0, 0, 0    @ SA_NODEFER | SA_ONSTACK | SA_SIGINFO
signal_stack:   .word signal_stack_bottom, 0, 32768
time_limit:     .word 0, 0, 2, 0                        @ two seconds

        .bss
        .balign 8
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
saved_r\n:      .space 4
        .endr
saved_sp:       .space 4
saved_lr:       .space 4
saved_pc:       .space 4
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
saved_s\n:      .space 4
        .endr
                .space 64
saved_s32:      .space 128              @ d16 to d31
value:          .space 24
calls_made:     .space 4
saved_fpscr:    .space 4
is_code_to_blame: .space 4
culprit:        .space 4                @ the latest instruction that the driver has seen
is_culprit_a_call: .space 4             @ then `culprit` is its return address
stops:          .space 4
stepped_access: .space 16               @ r4 to r7 of check_transfers
planted_at:     .space 4                @ 0 unless an instruction is being stepped over
displaced:      .space 4
lowest_store:   .space 4                @ the stack holds only junk below this
load_below_sp:  .space 4                @ the latest instruction to make one
next_volatile:  .space 4
volatile_bytes: .space 4                @ a bit for each of its bytes that has been touched
                .space 23
digits_end:     .space 1
signal_stack_bottom: .space 32768
                .space 1024
driver_stack:   .space 4096
        .text

