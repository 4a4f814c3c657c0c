@ The fixed part of the driver: the macros in which driver.s is written, then their routines.
@ It needs no C library, only Linux system calls.

        .syntax unified
        .arch armv7-a
        .arch_extension idiv
        .fpu neon-vfpv4
        .arm
        .text

@ No tool or signal ends with these, so run.sh cannot take a failure for a verdict.
        .set EXIT_RIGHT, 40
        .set EXIT_WRONG, 41
        .set EXIT_BROKEN, 42

@ What fills the memory and the registers that the code must not rely on.
        .set JUNK, 0xa5a5a5a5

        .macro load register, value
        movw \register, #:lower16:(\value)
        movt \register, #:upper16:(\value)
        .endm

        .macro text register, string
        .pushsection .rodata.text, "a"
.Ltext\@: .asciz "\string"
        .popsection
        load \register, .Ltext\@
        .endm

        .macro function name
        .global \name
        .type \name, %function
\name:
        .endm

@ Says whose fault a trap is from here on: 1 for the tested code, 0 for the driver.
        .macro blame who
        load ip, is_code_to_blame
        mov r11, #\who
        str r11, [ip]
        .endm

@ Copies the tested code's registers to saved_r0 and so on, and moves to the driver's stack.
        .macro save_registers
        load ip, saved_r0
        stm ip, {r0-r11}
        str sp, [ip, #52]
        str lr, [ip, #56]
        add ip, ip, #64
        vstm ip, {d0-d15}
        load sp, driver_stack
        blame 0
        .endm

        .macro restore_registers flags
        blame 1
        load r0, \flags
        msr APSR_nzcvqg, r0
        load r0, saved_s0
        vldm r0!, {d0-d15}
        vldm r0, {d16-d31}
        load r0, saved_r0
        ldr sp, [r0, #52]
        ldr lr, [r0, #56]
        ldm r0, {r0-r12}
        .endm

@ ---- Setting up ----

@ Maps memory at a fixed address and fills its last `filled` bytes with junk.
        .macro map address, size, filled
        load r0, \address
        load r1, \size
        bl map_memory
        load r0, \address+\size-\filled
        load r1, \address+\size
        bl fill_with_junk
        .endm

@ A table follows each macro that ends in begin_table, up to end_table. r1 and r2 span it.
        .macro begin_table routine
        load r1, 8f
        load r2, 9f
        bl \routine
        .pushsection .rodata
        .balign 4
8:
        .endm

        .macro end_table
9:      .popsection
        blame 0
        .endm

        .macro write address
        load r0, \address
        begin_table copy
        .endm

@ Calls the tested function with the registers of at_entry, and goes on when it returns.
        .macro call_tested name, flags
        bl prepare_entry
        load r0, .Lreturn\@
        orr r0, r0, #1
        load r1, saved_lr
        str r0, [r1]
        restore_registers \flags
        ldr pc, 1f
1:      .word \name
        @ Every way to return reaches Thumb code, even Thumb's `mov pc, lr`.
        .thumb
.Lreturn\@:
        bx pc
        nop
        .arm
        save_registers
        .endm

@ ---- Fetching an argument or a result into `value` ----

        .macro from_registers first, words
        load r0, value
        load r1, saved_\first
        add r2, r1, #4*\words
        bl copy
        .endm

@ `after` is how many words of the value came in registers.
        .macro from_stack offset, words, after
        load r0, saved_sp
        ldr r0, [r0]
        load r1, \offset
        add r1, r1, r0
        add r2, r1, #4*\words
        load r0, value+4*\after
        blame 1
        bl copy
        blame 0
        .endm

@ ---- Checks. The first that fails prints its place and both values, and exits. ----

@ The `width` bits at `address` must be `bits` wherever `known` has a one. If `infinity` is not
@ zero they must also be a NaN, which is to exceed it but for the sign.
        .macro expect place, shown, address, width, bits, known, infinity=0
        text r4, "\place"
        text r5, "\shown"
        load r0, \address
        mov r6, #\width
        begin_table check_lane
        .quad \bits, \known, \infinity
        end_table
        .endm

@ `shift` is lsr for zeroext and asr for signext.
        .macro expect_extension place, width, shift
        text r4, "the extension of \place"
        load r0, value
        ldr r6, [r0]
        lsl r5, r6, #32-\width
        \shift r5, r5, #32-\width
        bl check_word
        .endm

@ The table has a halfword for each byte: the mask of its known bits, then their value.
        .macro expect_bytes place, address
        text r4, "\place"
        load r0, \address
        begin_table check_bytes
        .endm

        .macro expect_untouched place, start, end
        text r4, "\place"
        load r0, \start
        load r1, \end
        bl check_junk
        .endm

        .macro expect_calls count
        text r4, "the number of calls"
        load r5, \count
        load r6, calls_made
        ldr r6, [r6]
        bl check_word
        .endm

@ ---- Declared functions ----

        .macro declared name
        function \name
        save_registers
        text r6, "@\name"
        load r7, \name
        b next_call
        .endm

@ Starts the script of one call. next_call leaves the callee's name in r6, its address in r7.
        .macro expect_callee place, name
        text r4, "\place"
        text r5, "@\name"
        load r0, \name
        cmp r0, r7
        bne wrong_text
        .endm

        .macro expect_aligned_sp place
        text r4, "sp modulo 8 at \place"
        mov r5, #0
        load r6, saved_sp
        ldr r6, [r6]
        and r6, r6, #7
        bl check_word
        .endm

@ Like expect_bytes and write, where `value` points. A bad pointer is the tested code's fault.
        .macro expect_pointee place
        text r4, "\place"
        load r0, value
        ldr r0, [r0]
        blame 1
        begin_table check_bytes
        .endm

        .macro write_pointee
        load r0, value
        ldr r0, [r0]
        blame 1
        begin_table copy
        .endm

@ Overwrites all that a callee may: scratch registers, its stack arguments and the stack below.
        .macro clobber stack_arguments
        load r0, \stack_arguments
        bl clobber_scratch
        .endm

        .macro reply
        restore_registers JUNK
        bx lr
        .endm

