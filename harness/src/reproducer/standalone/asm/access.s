@ ---- Which accesses the code may make ----
@ An access is r6 bytes at r4, in the direction r5. r8 has these flags, or none for a helper's.

        .set BY_INSTRUCTION, 1
@ Its instruction has not yet made a volatile access that must be a single one.
        .set MAY_BE_SINGLE, 2

@ A row of a table of bytes. They widen to the blocks that `object` is aligned to, up to `block`.
        .macro bytes object, start, end, block=1
        .word \object, \start, \end, \block, 0
        .endm

        .macro variable name, size
        .word \name, 0, \size, 1
        text_address "@\name"
        .endm

        .macro end_rows
        .word 0, 0, 0, 0, 0
        .endm

@ A row of volatile_accesses, which comes after `calls` calls. A load sees the `known` `bits`, and
@ a store must have them. Both are the bytes of memory as one number.
        .macro volatile shown, calls, address, size, flags, bits=0, known=0
        .word \calls, \address, \size, \flags
        text_address "\shown"
        .octa \bits, \known
        .endm

        .macro end_volatile
        volatile "", -1, 0, 0, 0
        .endm

        .set VOLATILE_TEXT, 16
        .set VOLATILE_BITS, 20
        .set VOLATILE_KNOWN, 36
        .set VOLATILE_ROW, 52
@ Its flags, beside LOAD or STORE. A PRIVATE one is anywhere in the stack or the constants.
        .set SINGLE, 2
        .set DEVICE, 4
        .set PRIVATE, 8

check_helper_access:
        push {r4, lr}
        mov r8, #0
        cmp r6, #0
        popeq {r4, pc}
        bl is_watched
        bleq check_access
        pop {r4, pc}

check_access:
        push {r7, r9, r10, lr}
        add r7, r4, r6                  @ its end, for all the routines below
        bl follow_volatile
        beq 3f
        skip_unless_within r4, STACK_BOTTOM, STACK_TOP, 1f
        get r0, lowest_store
        cmp r5, #STORE
        load r1, CALLER_FRAME
        addne r1, r1, #7
        bicne r1, r1, #7
        bne 4f
        cmp r4, r0
        movlo r0, r4
        put r0, lowest_store
4:      cmp r7, r1
        bls 3f
        b forbidden
1:      cmp r5, #STORE
        bne 2f
        load r0, writable_bytes
        bl covers
        beq 3f
        b forbidden
2:      load r0, readable_bytes
        bl covers
        beq 3f
        @ A library may read the whole word around a string's end.
        get r0, culprit
        skip_unless_within r0, code_end, code_pages_end, 5f
        tst r8, #BY_INSTRUCTION
        bne 3f
5:      load r0, globals
        bl overlaps
        beq forbidden
        load r0, data_sections
        bl covers
        bne forbidden
3:      pop {r7, r9, r10, pc}

@ Gives the row at r0 as the addresses r1 to r2, and goes on to the next.
        .macro next_row at_end
        ldm r0!, {r1, r2, r3, r9, r10}
        cmp r1, #0
        beq \at_end
        orr r9, r9, r1
        rsb r10, r9, #0
        and r9, r9, r10                 @ the lowest bit
        sub r9, r9, #1
        add r3, r3, r1
        add r1, r1, r2
        bic r1, r1, r9
        add r2, r3, r9
        bic r2, r2, r9
        .endm

@ These set Z if the rows at r0 have all of the access's bytes, and if they have any.
covers: push {r0, r4}
1:      ldr r0, [sp]
2:      next_row 3f
        cmp r4, r1
        cmphs r2, r4
        bls 2b
        mov r4, r2
        cmp r4, r7
        blo 1b
        pop {r0, r4}
        b yes
3:      pop {r0, r4}
        b no

overlaps:
        next_row no
        cmp r7, r1
        cmphi r2, r4
        bls overlaps
yes:    cmp r0, r0
        bx lr
no:     movs ip, #1
        bx lr

@ Gives the next volatile access: its row in r9, and its address, size and flags in r1 to r3.
        .macro due_volatile otherwise
        get r9, next_volatile
        ldm r9, {r0-r3}
        get ip, calls_made
        cmp r0, ip
        bhi \otherwise
        .endm

@ Machine code does not say which accesses are volatile, so the first that looks like the next one
@ counts as that. Sets Z if that accounts for all of the access.
follow_volatile:
        due_volatile no
        and r0, r3, #STORE
        cmp r0, r5
        bne no
        tst r3, #PRIVATE
        beq 1f
        push {r2, r3, r9, lr}
        load r0, readable_bytes
        bl covers
        pop {r2, r3, r9, lr}
        beq no
        cmp r2, r6
        bne no
        mov r1, r4
1:      add r0, r1, r2
        cmp r7, r1
        cmphi r0, r4
        bls no
        tst r3, #SINGLE
        beq 2f
        cmp r1, r4
        cmpeq r2, r6
        cmpeq r8, #BY_INSTRUCTION | MAY_BE_SINGLE
        bne no
2:      push {r3, r11, lr}
        bl match_bytes
        pop {r3, r11, lr}
        bne no
        tst r3, #SINGLE
        bicne r8, r8, #MAY_BE_SINGLE
        get r0, volatile_bytes
        orr r0, r0, r10
        add r1, r0, #1
        lsrs r1, r1, r2
        movne r0, #0
        addne r9, r9, #VOLATILE_ROW
        put r0, volatile_bytes
        put r9, next_volatile
        @ The rest of a wider access to memory must still be allowed as a plain one.
        tst r3, #PRIVATE
        bne no
        tst r3, #SINGLE | DEVICE
        beq no
        b yes

@ For the volatile access of r2 bytes at r1, whose row is r9: supplies what a load sees, and sets Z
@ unless a store has another value. r10 gets a bit for each byte that the access shares with it.
match_bytes:
        push {r2, lr}
        mov r10, #0
1:      subs r2, r2, #1
        blo 3f
        add r0, r9, r2
        ldrb r3, [r0, #VOLATILE_BITS]
        ldrb r11, [r0, #VOLATILE_KNOWN]
        add r0, r1, r2
        cmp r5, #LOAD
        cmpeq r11, #0xff
        strbeq r3, [r0]
        cmp r0, r4
        cmphs r7, r0
        bls 1b
        mov lr, #1
        lsl lr, lr, r2
        orr r10, r10, lr
        tst r8, #BY_INSTRUCTION
        beq 1b
        ldrb r0, [r0]
        eor r0, r0, r3
        tst r0, r11
        beq 1b
        pop {r2, pc}
3:      cmp r0, r0
        pop {r2, pc}

@ At a call and at the return.
check_no_volatile_due:
        due_volatile yes
        bl print_due_volatile
        say "none before the next call or the return"
        b wrong

print_due_volatile:
        push {r4, lr}
        due_volatile 1f
        ldr r0, [r9, #VOLATILE_TEXT]
        b 2f
1:      text r0, "the volatile accesses: expected no more before the next call or the return"
2:      bl print
        say ", actual "
        pop {r4, pc}

forbidden:
        load r9, volatile_accesses
1:      ldm r9, {r0-r3}
        add r9, r9, #VOLATILE_ROW
        cmp r2, #0
        beq 2f
        tst r3, #DEVICE
        eorne r0, r1, r4
        mvneq r0, #0
        lsrs r0, r0, #12                @ anywhere in a device's page
        beq 4f
        add r2, r2, r1
        cmp r7, r1
        cmphi r2, r4
        bls 1b
4:      bl print_due_volatile
        b 3f
2:      say "the run: expected only the program's accesses, actual "
3:      say "a "
        mov r0, r6
        bl print_decimal
        cmp r5, #LOAD
        text r0, "-byte load from "
        beq 6f
        say "-byte store "
        cmp r6, #4
        bhi 5f
        tst r8, #BY_INSTRUCTION
        beq 5f
        say "of "
        mov r0, #0
        mov r2, r4
        .if BIG_ENDIAN
7:      ldrb r1, [r2], #1
        .else
7:      ldrb r1, [r7, #-1]!
        .endif
        orr r0, r1, r0, lsl #8
        cmp r7, r2
        bne 7b
        bl print_word
        say " "
5:      text r0, "to "
6:      bl print
        mov r0, r4
        bl print_address
        b wrong_by_culprit

