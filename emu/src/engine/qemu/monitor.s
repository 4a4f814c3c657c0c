@ All that runs in QEMU beside the tested code. monitor.rs has it assembled, and a test compares them.
@
@ Every stop is a signal. The handler wakes the host, which changes the signal's frame through shared
@ memory, and may leave system calls to make before the code goes on.

        .syntax unified
        .thumb
        .set MAILBOX, 0x19001000
        .set FRAME, 0                   @ the offsets of its fields
        .set HAS_MVE, 4
        .set PREDICATE, 8
        .set BYTE, 12
        .set SYSTEM_CALLS, 16
        .set INPUT, 100                 @ the pipe from the host

handler:
        movw r9, #MAILBOX & 0xffff
        movt r9, #MAILBOX >> 16
        str r1, [r9, #FRAME]
        ldr r10, [r9, #HAS_MVE]
        cmp r10, #0
        beq 1f
        vmrs r0, p0
        str r0, [r9, #PREDICATE]
1:      movs r0, #1
        add r1, r9, #BYTE
        movs r2, #1
        movs r7, #4                     @ write
        svc #0
        movs r0, #INPUT
        movs r7, #3                     @ read
        svc #0
        cmp r0, #1
        bne exit
        add r8, r9, #SYSTEM_CALLS
        bl system_calls
        cmp r10, #0
        beq 2f
        ldr r0, [r9, #PREDICATE]
        vmsr p0, r0
2:      movs r7, #173                   @ rt_sigreturn
        svc #0

@ r8 points to rows of six arguments and a number, which is 0 in the last.
system_calls:
        ldm r8!, {r0-r5, r7}
        cbz r7, 1f
        svc #0
        cmn r0, #4096
        bls system_calls
exit:   movs r0, #1
        movs r7, #248                   @ exit_group
        svc #0
1:      bx lr

@ Takes the place of one instruction of MVE, and shows which bytes its predicate would let through.
probe:  vstrb.8 q0, [r0]
        udf #0

start:  adr.w r8, set_up
        bl system_calls
        udf #0
        .balign 4
set_up:
