@ ---- GCC's helpers for a `switch` in Thumb-1. They jump by the table that follows their call. ----

        .text
        .thumb

        .macro switch_helper name
        .weak __gnu_thumb1_case_\name
        .thumb_func
__gnu_thumb1_case_\name:
        push {r0, r1}
        mov r1, lr
        .endm

@ Each entry has 1 << `scale` bytes, and counts halfwords.
        .macro by_halfwords name, load, scale
        switch_helper \name
        subs r1, #1
        .if \scale
        lsls r0, r0, #\scale
        .endif
        \load r1, [r1, r0]
        adds r1, r1, r1
        add lr, r1
        pop {r0, r1}
        bx lr
        .endm

        by_halfwords uqi, ldrb, 0
        by_halfwords sqi, ldrsb, 0
        by_halfwords uhi, ldrh, 1
        by_halfwords shi, ldrsh, 1

@ This table is aligned, and its entries count bytes.
        switch_helper si
        adds r1, #2
        lsrs r1, r1, #2
        lsls r1, r1, #2
        lsls r0, r0, #2
        ldr r0, [r1, r0]
        adds r0, r0, r1
        mov lr, r0
        pop {r0, r1}
        mov pc, lr
