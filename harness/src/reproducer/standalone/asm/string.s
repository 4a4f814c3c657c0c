@ ---- <string.h> ----

@ The forms of a function for any pointers, and for those that are multiples of 4 and of 8.
@ r5 has the bits of all its pointers, after `pointers`. They go on at the next label 8.
        .macro aligned_forms name, size, pointers
        .irp alignment, 4, 8
        aeabi_core si, void, \name\alignment
9:      \pointers
        cmp \size, #0
        tstne r5, #\alignment-1
        bne misaligned_pointer
        b 8f
        .endr
        aeabi_core si, void, \name
9:      b 8f
        .endm

misaligned_pointer:
        say "the run: expected the run-time ABI kept, actual a misaligned pointer"
        b wrong_by_culprit

overlapping_copy:
        say "the run: expected the run-time ABI kept, actual a memcpy between ranges that overlap"
        b wrong_by_culprit

@ Compilers call it with equal pointers, and every library bears that.
        aligned_forms memcpy, r2, "orr r5, r0, r1"
        libc si, si, memcpy
9:
8:      subs r5, r0, r1
        rsblo r5, r5, #0
        cmpne r2, r5
        bhi overlapping_copy
        b 8f

        aligned_forms memmove, r2, "orr r5, r0, r1"
        libc si, si, memmove
9:
8:      accesses LOAD, r1, r2
        accesses STORE, r0, r2
        cmp r0, r1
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
        aligned_forms memclr, r1, "mov r5, r0"
8:      mov r2, #0
        b 8f
        aligned_forms memset, r1, "mov r5, r0"
8:      mov r3, r1
        mov r1, r2
        mov r2, r3
        b 9f
        libc si, si, memset
9:      accesses STORE, r0, r2
1:      subs r2, r2, #1
        bxlo lr
        strb r1, [r0, r2]
        b 1b

        libc si, si, memcmp, bcmp
9:      accesses LOAD, r0, r2
        accesses LOAD, r1, r2
        mov r5, r0
        mov r0, #0
1:      subs r2, r2, #1
        bxlo lr
        ldrb r0, [r5], #1
        ldrb r3, [r1], #1
        subs r0, r0, r3
        beq 1b
        b any_magnitude

        libc si, si, strlen
9:      mov r1, r0
        mvn r0, #0
1:      add r0, r0, #1
        ldrb r2, [r1, r0]
        cmp r2, #0
        bne 1b
        add r2, r0, #1
        accesses LOAD, r1, r2
        bx lr
