@ ---- Watching accesses ----
@ The watched pages are closed while the tested code runs, so each access raises SIGSEGV. The
@ handler opens them and plants a breakpoint after the instruction, whose SIGTRAP closes them again.

@ `bkpt` in ARM, and its first half is `bkpt` in Thumb. As data, it has the same bytes.
        .if BIG_ENDIAN
        .set BREAKPOINT, 0x70be20e1
        .else
        .set BREAKPOINT, 0xe120be70
        .endif

@ A row of watched_pages.
        .macro pages start, end, closed=PROT_NONE, open=PROT_READ|PROT_WRITE
        .word \start, \end, \closed, \open
        .endm

        .macro code_pages
        pages code_start, code_pages_end, PROT_READ|PROT_EXEC, PROT_READ|PROT_WRITE|PROT_EXEC
        .endm

@ Watching is slow, so a run is a hang after too many stops, or two seconds without one.
open_pages:
        get r0, watched_pages+4
        cmp r0, #0
        bxeq lr
        push {r4, lr}
        get r0, stops
        add r0, r0, #1
        put r0, stops
        load r1, STOP_LIMIT
        cmp r0, r1
        bhi hang
        bl start_timer
        pop {r4, lr}
        mov r0, #12
        b 1f
close_pages:
        mov r0, #8
1:      push {r4, r5, r7, lr}
        mov r5, r0
        load r4, watched_pages
2:      ldm r4, {r0, r1}
        cmp r1, #0
        popeq {r4, r5, r7, pc}
        ldr r2, [r4, r5]
        sub r1, r1, r0
        must SYS_MPROTECT
        add r4, r4, #16
        b 2b

@ Sets Z if the address in r4 is watched.
is_watched:
        load ip, watched_pages
1:      ldm ip!, {r0-r3}
        cmp r1, #0
        beq 2f
        cmp r4, r0
        cmphs r1, r4
        bls 1b
        cmp r2, #PROT_NONE
        bx lr
2:      cmp r1, #1
        bx lr

@ r4: the address, r11: the ucontext. Returns only if the fault is a real one.
on_fault:
        get r0, planted_at
        cmp r0, #0
        bxne lr
        ldr r0, [r11, #CONTEXT_PC]
        skip_unless_within r0, code_start, code_pages_end, 2f
        mov r10, lr
        bl is_watched
        bxne r10
        bl open_pages
        ldr r0, [r11, #CONTEXT_PC]
        ldr r1, [r11, #CONTEXT_CPSR]
        bl decode
        load r0, stepped_access
        stm r0, {r4-r7}
        bl check_alignment
        bl interrupt
        cmp r5, #LOAD
        bleq check_transfers
        load r1, BREAKPOINT
        cmp r9, #0
        beq 1f
        @ It loads pc, so its last word is made to lead to a breakpoint.
        add r10, r4, r7, lsl #2
        sub r10, r10, #4
        ldr r0, [r10]
        and r0, r0, #1
        load r1, landing
        orr r1, r1, r0
1:      ldr r0, [r10]
        str r1, [r10]
        put r0, displaced
        put r10, planted_at
        b leave_handler
2:      bx lr

        .balign 4
landing: .word BREAKPOINT

@ r11: the ucontext. Returns only if the breakpoint is the tested code's own.
on_breakpoint:
        get r1, planted_at
        cmp r1, #0
        bxeq lr
        get r0, displaced
        str r0, [r1]
        ldr r2, [r11, #CONTEXT_PC]
        cmp r2, r1
        bicne r0, r0, #1
        strne r0, [r11, #CONTEXT_PC]
        mov r0, #0
        put r0, planted_at
        @ Only now is the stored value there to compare.
        load r0, stepped_access
        ldm r0, {r4-r7}
        cmp r5, #STORE
        bleq check_transfers
        bl close_pages
leave_handler:
        mov r7, #SYS_RT_SIGRETURN
        svc #0

@ r4: the address, r8: its alignment in strict code. A compiler's own runtime need not be strict.
check_alignment:
        load r0, STRICT_ALIGNMENT
        orrs r0, r0, r8, lsr #5         @ a hint of 32 bytes holds in all code
        bxeq lr
        ldr r0, [r11, #CONTEXT_PC]
        skip_unless_within r0, code_start, code_end, 1f
        sub r0, r8, #1
        tst r4, r0
        bne misaligned
1:      bx lr

@ Plays an interrupt before an access to the stack at r4: it overwrites what was stored below sp.
interrupt:
        skip_unless_within r4, STACK_BOTTOM, STACK_TOP, 2f
        ldr r1, [r11, #CONTEXT_SP]
        cmp r5, #LOAD
        bne 1f
        cmp r4, r1
        bhs 1f
        get r0, culprit
        put r0, load_below_sp
1:      load r0, CALLER_FRAME
        cmp r1, r0
        movhi r1, r0
        get r0, lowest_store
        cmp r0, r1
        bxhs lr
        put r1, lowest_store
        b fill_with_junk
2:      bx lr

@ One instruction's r7 transfers of r6 bytes from r4 up, in the direction r5.
check_transfers:
        push {r4, r7, r8, lr}
        mov r8, #BY_INSTRUCTION | MAY_BE_SINGLE
1:      subs r7, r7, #1
        poplo {r4, r7, r8, pc}
        bl check_access
        add r4, r4, r6
        b 1b

