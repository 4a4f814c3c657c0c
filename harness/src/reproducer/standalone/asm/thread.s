@ ---- Atomics and thread-local variables, for one thread ----

        .pushsection .bss
        .balign 8
atomic_value: .space 8
        .popsection

@ Copies r8 bytes from r1 to r0, and keeps r2 and up.
move_bytes:
        push {r2, r3}
        mov r2, r8
1:      subs r2, r2, #1
        ldrbhs r3, [r1, r2]
        strbhs r3, [r0, r2]
        bhs 1b
        pop {r2, r3}
        bx lr

@ Where the low r8 bytes of a doubleword are.
        .macro low_bytes to, doubleword
        add \to, \doubleword, #8*BIG_ENDIAN
        .if BIG_ENDIAN
        sub \to, \to, r8
        .endif
        .endm

@ Widens the r8 bytes at r1 into r0 and r1.
fetch_value:
        push {r4, lr}
        load r4, atomic_value
        mov r0, #0
        str r0, [r4]
        str r0, [r4, #4]
        low_bytes r0, r4
        bl move_bytes
        ldm r4, {r0, r1}
        swap_pair r0, r1
        pop {r4, pc}

@ Keeps only the low r8 bytes of r2 and r3.
trim_operand:
        cmp r8, #8
        bxeq lr
        mvn r3, #0
        lsl ip, r8, #3
        lsl r3, r3, ip
        bic r2, r2, r3
        mov r3, #0
        bx lr

@ Leaves the object's address in r9, its size in r8, its value in r6 and r7, and the operand that
@ follows it in r2 and r3.
        .macro atomic_object size
9:      mov r10, lr
        mov r8, #\size
        bl open_object
        .endm

open_object:
        push {r4, lr}
        sub ip, r8, #1
        tst r0, ip
        bne misaligned_pointer
        mov r9, r0
        accesses LOAD, r9, r8
        cmp r8, #8
        movne r2, r1
        bl trim_operand
        mov r1, r9
        bl fetch_value
        mov r6, r0
        mov r7, r1
        pop {r4, pc}

@ Stores r2 and r3 in the object, and gives its old value.
store_atomic:
        accesses STORE, r9, r8
        load r1, atomic_value
        swap_pair r2, r3
        stm r1, {r2, r3}
        low_bytes r1, r1
        mov r0, r9
        bl move_bytes
give_old_value:
        mov r0, r6
        mov r1, r7
        bx r10

        .macro sized size, names:vararg
        .if \size == 8
        libc si_di, di, \names
        .else
        libc si, si, \names
        .endif
        .endm

        .macro update size, low, high, names:vararg
        sized \size, \names
        atomic_object \size
        \low r2, r6, r2
        \high r3, r7, r3
        b store_atomic
        .endm

        .macro nand to, a, b
        and \to, \a, \b
        mvn \to, \to
        .endm

        .macro second to, a, b
        .endm

@ The old value stays if it compares with the operand as `keeps` says.
        .macro extreme size, name, keeps
        sized \size, __sync_fetch_and_\name\()_\size
        atomic_object \size
        .if \size == 8
        cmp r6, r2
        sbcs ip, r7, r3
        .else
        lsl ip, r6, #32-8*\size
        cmp ip, r2, lsl #32-8*\size
        .endif
        mov\keeps r2, r6
        mov\keeps r3, r7
        b store_atomic
        .endm

        .macro atomics size
        sized \size, __atomic_load_\size
        atomic_object \size
        b give_old_value

        sized \size, __atomic_store_\size
        atomic_object \size
        b store_atomic

        update \size, second, second, __atomic_exchange_\size, __sync_lock_test_and_set_\size
        update \size, adds, adc, __atomic_fetch_add_\size, __sync_fetch_and_add_\size
        update \size, subs, sbc, __atomic_fetch_sub_\size, __sync_fetch_and_sub_\size
        update \size, and, and, __atomic_fetch_and_\size, __sync_fetch_and_and_\size
        update \size, nand, nand, __atomic_fetch_nand_\size, __sync_fetch_and_nand_\size
        update \size, orr, orr, __atomic_fetch_or_\size, __sync_fetch_and_or_\size
        update \size, eor, eor, __atomic_fetch_xor_\size, __sync_fetch_and_xor_\size
        extreme \size, max, ge
        extreme \size, min, lt
        extreme \size, umax, hs
        extreme \size, umin, lo

        sized \size, __sync_val_compare_and_swap_\size
        atomic_object \size
        cmp r6, r2
        cmpeq r7, r3
        bne give_old_value
        .if \size == 8
        get r4, saved_sp
        ldm r4, {r2, r3}
        swap_pair r2, r3
        .else
        get r2, saved_r0+8
        .endif
        b store_atomic

@ The new value is in the caller's r2 and r3, which the driver has saved.
        libc si, si, __atomic_compare_exchange_\size
9:      tst r0, #\size-1
        bne misaligned_pointer
        mov r8, #\size
        load r3, saved_r0+8+BIG_ENDIAN*(-\size&3)
        mov r2, r1
        mov r1, r0
        b compare_exchange
        .endm

        atomics 1
        atomics 2
        atomics 4
        atomics 8

@ The rest take a size, the object, and pointers to all their values.
        .macro checked_move to, from
        accesses LOAD, \from, r8
        accesses STORE, \to, r8
        mov r0, \to
        mov r1, \from
        bl move_bytes
        .endm

        .macro any_size gives, name
        libc si, \gives, \name
9:      mov r10, lr
        mov r8, r0
        mov r9, r1
        .endm

        any_size void, __atomic_load
        checked_move r2, r9
        bx r10

        any_size void, __atomic_store
        checked_move r9, r2
        bx r10

@ The new value and the old may be in one place.
        any_size void, __atomic_exchange
        accesses LOAD, r2, r8
        accesses STORE, r9, r8
        accesses STORE, r3, r8
1:      subs r8, r8, #1
        bxlo r10
        ldrb r0, [r9, r8]
        ldrb r1, [r2, r8]
        strb r0, [r3, r8]
        strb r1, [r9, r8]
        b 1b

        libc si, si, __atomic_compare_exchange
9:      mov r8, r0
        accesses LOAD, r3, r8
compare_exchange:
        mov r10, lr
        mov r9, r1
        accesses LOAD, r9, r8
        accesses LOAD, r2, r8
        mov r4, r8
1:      subs r4, r4, #1
        blo 2f
        ldrb r0, [r9, r4]
        ldrb r1, [r2, r4]
        cmp r0, r1
        beq 1b
        checked_move r2, r9
        mov r0, #0
        bx r10
2:      accesses STORE, r9, r8
        mov r0, r9
        mov r1, r3
        bl move_bytes
        mov r0, #1
        bx r10

        libc si, void, __sync_synchronize
9:      bx lr

@ The run-time ABI has it keep r1 to r3.
        helper __aeabi_read_tp
        load r0, thread_pointer
        load ip, JUNK
        bx lr

@ It takes the address of a module's number and an offset.
        libc si, si, __tls_get_addr
9:      ldr r0, [r0, #4]
        load r1, thread_storage
        add r0, r0, r1
        bx lr

