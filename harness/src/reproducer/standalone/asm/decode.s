@ ---- What a load or store transfers, read from its bits ----

@ A form is the instructions with these `bits` under `mask`. One loads if it has a bit of `loads`.
@ `detail` finishes the work of `decode`, with r7 as 1, r8 as `unit` and r9 as 0.
        .macro form mask, bits, loads, unit, detail=decoded
        .word \mask, \bits, \loads, \unit, \detail+THUMB_ONLY
        .endm

        .set ALWAYS, 0xffffffff
        .set NEVER, 0
        .set BIT11, 1 << 11
        .set BIT20, 1 << 20
        .set BIT21, 1 << 21

        .macro vfp_forms
        form 0x0f200f00, 0x0d000900, BIT20, 2                   @ vldr.16
        form 0x0f200f00, 0x0d000a00, BIT20, 4                   @ vldr
        form 0x0f200f00, 0x0d000b00, BIT20, 8, one_double
        form 0x0e000f00, 0x0c000a00, BIT20, 4, vfp_list         @ vldm
        form 0x0e000f00, 0x0c000b00, BIT20, 8, vfp_list
        .endm

        .pushsection .rodata
        .balign 4
thumb16_forms:
        form 0xfe00, 0x5600, ALWAYS, 1                          @ ldrsb
        form 0xfe00, 0x5e00, ALWAYS, 2                          @ ldrsh
        form 0xf600, 0x5000, BIT11, 4                           @ [rn, rm]
        form 0xf600, 0x5200, BIT11, 2
        form 0xf600, 0x5400, BIT11, 1
        form 0xf000, 0x6000, BIT11, 4                           @ [rn, #offset]
        form 0xf000, 0x7000, BIT11, 1
        form 0xf000, 0x8000, BIT11, 2
        form 0xf000, 0x9000, BIT11, 4                           @ [sp, #offset]
        form 0xf600, 0xb400, BIT11, 4, short_push_list          @ pop
        form 0xf000, 0xc000, BIT11, 4, short_list               @ ldm
        form 0, 0, NEVER, 0, unknown_form
thumb32_forms:
        form 0xff100000, 0xf9000000, BIT21, 1, structures       @ vld1 to vld4
        form 0xfe600000, 0xf8000000, BIT20, 1
        form 0xfe600000, 0xf8200000, BIT20, 2
        form 0xfe600000, 0xf8400000, BIT20, 4, one_word
        form 0xfe400000, 0xe8000000, BIT20, 4, register_list    @ ldm
        form 0xff400000, 0xe9400000, BIT20, 4, two_words        @ ldrd
        form 0xff600000, 0xe8600000, BIT20, 4, two_words
        vfp_forms
        form 0, 0, NEVER, 0, unknown_form
arm_forms:
        form 0xff100000, 0xf4000000, BIT21, 1, structures       @ vld1 to vld4
        form 0x0c400000, 0x04400000, BIT20, 1
        form 0x0e0000f0, 0x000000b0, BIT20, 2
        form 0x0c400000, 0x04000000, BIT20, 4, one_word
        form 0x0e1000f0, 0x001000d0, ALWAYS, 1                  @ ldrsb
        form 0x0e1000f0, 0x001000f0, ALWAYS, 2                  @ ldrsh
        form 0x0e1000f0, 0x000000d0, ALWAYS, 4, two_words       @ ldrd
        form 0x0e1000f0, 0x000000f0, NEVER, 4, two_words        @ strd
        form 0x0e000000, 0x08000000, BIT20, 4, register_list    @ ldm
        vfp_forms
        form 0, 0, NEVER, 0, unknown_form

@ By the `type` field of vld1 to vld4: how many registers, and 0x80 for vld1.
structure_registers:
        .byte 4, 4, 0x84, 4, 3, 3, 0x83, 0x81, 2, 2, 0x82, 0, 0, 0, 0, 0
        .popsection

@ Instructions are little-endian, whatever data is.
        .macro halfword to, address
        ldrb ip, [\address, #1]
        ldrb \to, [\address]
        orr \to, \to, ip, lsl #8
        .endm

@ r0: the instruction's address, r1: CPSR. It makes r7 transfers of r6 bytes, in the direction r5.
@ r8 is the alignment that strict code gives it, r9 is not 0 if it loads pc, and r10 is its end.
@ qemu-arm itself traps where more alignment is always needed.
decode: halfword r2, r0
        add r10, r0, #2
        load r3, thumb16_forms
        tst r1, #THUMB_BIT
        beq 1f
        cmp r2, #0xe800
        blo 2f
1:      halfword r0, r10
        add r10, r10, #2
        tst r1, #THUMB_BIT
        orreq r2, r2, r0, lsl #16
        orrne r2, r0, r2, lsl #16
        load r3, arm_forms
        beq 2f
        load r3, thumb32_forms
2:      ldm r3!, {r0, r1, r5, r6, ip}
        and r0, r0, r2
        cmp r0, r1
        bne 2b
        tst r5, r2
        moveq r5, #STORE
        movne r5, #LOAD
        mov r7, #1
        mov r8, r6
        mov r9, #0
        bx ip

unknown_form:
        say "the driver does not know the instruction"
        bl print_culprit
        say "\n"
        b broken

one_word:
        and r0, r2, #0xf000
        cmp r0, #0xf000
        cmpeq r5, #LOAD
        moveq r9, #1
decoded:
        bx lr

two_words:
        mov r7, #2
        load r8, DOUBLEWORD_ALIGNMENT
        bx lr

short_push_list:
        and r0, r2, #0x100
        and r2, r2, #0xff
        orr r2, r2, r0, lsl #7
        b register_list
short_list:
        and r2, r2, #0xff
register_list:
        cmp r5, #LOAD
        andeq r9, r2, #0x8000
        mov r7, #0
        lsl r2, r2, #16
1:      lsls r2, r2, #1
        adc r7, r7, #0
        bne 1b
        bx lr

vfp_list:
        and r7, r2, #0xff
        cmp r6, #8
        lsreq r7, r7, #1
one_double:
        mov r8, #4
        bx lr

structures:
        ubits r0, r2, 6, 2              @ the logarithm of an element's size
        tst r2, #1 << 23
        bne 1f
        lsl r8, r6, r0
        and r1, r2, #0x30
        cmp r1, #0x30
        moveq r8, #32                   @ qemu-arm takes the largest hint for 16
        ubits r1, r2, 8, 4
        load r3, structure_registers
        ldrb r1, [r3, r1]
        tst r1, #0x80
        movne r0, #3                    @ vld1 moves whole registers
        lsl r6, r6, r0
        and r1, r1, #7
        lsl r7, r1, #3
        lsr r7, r7, r0
        bx lr
1:      ubits r1, r2, 10, 2             @ one lane has its size here, and all lanes have 3
        cmp r1, #3
        movne r0, r1
        cmp r0, #3
        moveq r0, #2
        lsl r6, r6, r0
        mov r8, r6
        ubits r7, r2, 8, 2
        add r7, r7, #1
        bx lr

