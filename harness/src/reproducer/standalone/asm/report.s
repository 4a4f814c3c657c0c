@ ---- Printing, and the verdict ----

wrong_by_culprit:
        bl print_culprit
wrong:  say "\n"
        get r4, load_below_sp
        cmp r4, #0
        beq 1f
        say "an interrupt overwrote the stack below sp before the load at "
        mov r0, r4
        bl print_address
        say "\n"
1:      mov r0, #EXIT_WRONG
        b exit
broken: say "the driver itself failed\n"
        mov r0, #EXIT_BROKEN
        b exit
right:  mov r0, #EXIT_RIGHT
exit:   mov r7, #SYS_EXIT_GROUP
        svc #0

print_culprit:
        push {r4, lr}
        get r4, culprit
        get r1, is_culprit_a_call
        cmp r1, #0
        text r0, " at "
        beq 1f
        text r0, " in the call that returns to "
1:      bl print
        bic r0, r4, #1
        pop {r4, lr}
@ r0, as an offset if it is in the tested code, or in or just after a global.
print_address:
        push {r4-r6, lr}
        mov r4, r0
        load r5, code_start
        text r6, ".text"
        skip_unless_within r4, code_start, code_end, 1f
        b 3f
1:      mov r5, #0
        load ip, globals
2:      ldm ip!, {r0-r3, lr}
        cmp r0, #0
        beq 3f
        add r2, r2, #64
        sub r1, r4, r0
        cmp r1, r2
        cmplo r5, r0
        movlo r5, r0
        movlo r6, lr
        b 2b
3:      cmp r5, #0
        beq 4f
        mov r0, r6
        bl print
        say "+"
4:      sub r0, r4, r5
        pop {r4-r6, lr}
        b print_word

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

print_decimal:
        load r2, digits_end
        load ip, 0xcccccccd             @ 2^35 / 10
1:      umull r3, r1, r0, ip
        lsr r1, r1, #3
        add r3, r1, r1, lsl #2
        sub r3, r0, r3, lsl #1
        add r3, r3, #'0'
        strb r3, [r2, #-1]!
        movs r0, r1
        bne 1b
        mov r0, r2
        b print

