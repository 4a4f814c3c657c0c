@ ---- <string.h> ----

        aeabi 0, memcpy, memcpy4, memcpy8, memmove, memmove4, memmove8
        libc 1, memcpy, memmove
9:      cmp r0, r1
        bhi 2f
        mov r5, r0
1:      subs r2, r2, #1
        bxlo lr
        ldrb r3, [r1], #1
        strb r3, [r5], #1
        b 1b
2:      subs r2, r2, #1
        bxlo lr
        ldrb r3, [r1, r2]
        strb r3, [r0, r2]
        b 2b

@ The run-time ABI has the size before the value.
        aeabi 0, memclr, memclr4, memclr8
9:      mov r2, #0
        b 9f
        aeabi 0, memset, memset4, memset8
9:      mov r3, r1
        mov r1, r2
        mov r2, r3
        b 9f
        libc 1, memset
9:      subs r2, r2, #1
        bxlo lr
        strb r1, [r0, r2]
        b 9b

        libc 1, memcmp, bcmp
9:      mov r5, r0
        mov r0, #0
1:      subs r2, r2, #1
        bxlo lr
        ldrb r0, [r5], #1
        ldrb r3, [r1], #1
        subs r0, r0, r3
        beq 1b
        bx lr

        libc 1, strlen
9:      mov r1, r0
        mvn r0, #0
1:      add r0, r0, #1
        ldrb r2, [r1, r0]
        cmp r2, #0
        bne 1b
        bx lr
