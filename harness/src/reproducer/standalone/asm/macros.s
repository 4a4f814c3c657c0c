@ The fixed part of the driver: the macros in which driver.s is written, then their routines.
@ It needs no C library, only Linux system calls, and no more than qemu-arm's `-cpu arm926` has.
@ run.sh defines BIG_ENDIAN, and THUMB_ONLY for a Cortex-M55, on which the same source is Thumb code.

        .syntax unified
        .if THUMB_ONLY
        .thumb
        .else
        .arch armv5te
        .fpu vfpv2
        @ Without a profile, ld.lld takes the whole program for Thumb if the tested code is.
        .eabi_attribute Tag_CPU_arch_profile, 65        @ A
        .arm
        .endif
        .text

@ No tool or signal ends with these, so run.sh cannot take a failure for a verdict.
        .set EXIT_RIGHT, 40
        .set EXIT_WRONG, 41
        .set EXIT_BROKEN, 42

@ What fills the memory and the registers that the code must not rely on.
        .set JUNK, 0xa5a5a5a5

        .set PROT_NONE, 0
        .set PROT_READ, 1
        .set PROT_WRITE, 2
        .set PROT_EXEC, 4
        .set LOAD, 0
        .set STORE, 1

        .macro load register, value
        ldr \register, .Lvalue\@
        b .Lafter\@
        .balign 4
.Lvalue\@: .word \value
.Lafter\@:
        .endm

        .macro get register, variable
        load \register, \variable
        ldr \register, [\register]
        .endm

        .macro put register, variable
        load ip, \variable
        str \register, [ip]
        .endm

@ These turn words from the order of memory and of arguments to the lowest first, and back.
        .macro swap_pair first, second
        .if BIG_ENDIAN
        eor \first, \first, \second
        eor \second, \first, \second
        eor \first, \first, \second
        .endif
        .endm

        .macro swap_quad a, b, c, d
        swap_pair \a, \d
        swap_pair \b, \c
        .endm

        .macro ubits to, from, lowest, width
        lsl \to, \from, #32-\lowest-\width
        lsr \to, \to, #32-\width
        .endm

        .macro skip_unless_within register, start, end, label
        load ip, \start
        cmp \register, ip
        load ip, \end
        cmphs ip, \register
        bls \label
        .endm

        .macro text_address string
        .pushsection .rodata.text, "a"
.Ltext\@: .asciz "\string"
        .popsection
        .word .Ltext\@
        .endm

        .macro text register, string
        ldr \register, .Lvalue\@
        b .Lafter\@
        .balign 4
.Lvalue\@: text_address "\string"
.Lafter\@:
        .endm

        .macro say string
        text r0, "\string"
        bl print
        .endm

        .macro function name
        .global \name
        .type \name, %function
\name:
        .endm

@ Says whose fault a trap is from here on: 1 for the tested code, 0 for the driver.
        .macro blame who
        mov r11, #\who
        put r11, is_code_to_blame
        .endm

@ Copies the tested code's registers to saved_r0 and so on, and moves to the driver's stack.
        .macro save_registers
        load ip, saved_r0
        stm ip, {r0-r11}
        str sp, [ip, #52]
        str lr, [ip, #56]
        load sp, driver_stack
        bl enter_driver
        .endm

@ ---- Setting up ----

@ Maps memory at a fixed address and fills its last `filled` bytes with junk.
        .macro map address, size, filled
        load r0, \address
        load r1, \size
        bl map_memory
        load r1, \size
        add r1, r1, r0
        load r0, \filled
        sub r0, r1, r0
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

@ Makes the offset in a word a pointer into a global.
        .macro add_address global, word
        get r0, \word
        load r1, \global
        add r0, r0, r1
        put r0, \word
        .endm

@ Calls the tested function with the saved registers, and goes on when it returns. `caller` is
@ the instruction set that it must return to.
        .macro call_tested name, flags, caller
        load r0, \name
        put r0, saved_pc
        .ifc \caller, Thumb
        load r0, .Lreturn\@+1
        .else
        load r0, .Lreturn\@
        .endif
        put r0, saved_lr
        bl start_timer
        load r0, \flags
        b resume
.Lreturn\@:
        .if THUMB_ONLY
        text lr, "Thumb"
        .else
        .inst 0xe1a0e002                @ `mov lr, r2` in ARM, and `b .+8` in Thumb
        b .Larm\@
        .inst 0x46c04778                @ `bx pc` in Thumb
        text lr, "Thumb"
        b .Lreturned\@
.Larm\@:
        text lr, "ARM"
        .endif
.Lreturned\@:
        save_registers
        text r4, "the instruction set after the return"
        text r5, "\caller"
        get r6, saved_lr
        ldrb r0, [r5]
        ldrb r1, [r6]
        cmp r0, r1
        bne wrong_text
        .endm

@ ---- Fetching an argument or a result into `value` ----

@ `after` is how many words of the value come before these.
        .macro from_registers first, words, after=0
        load r0, value+4*\after
        load r1, saved_\first
        add r2, r1, #4*\words
        bl copy
        .endm

        .macro to_registers first, words, after=0
        load r0, saved_\first
        load r1, value+4*\after
        add r2, r1, #4*\words
        bl copy
        .endm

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

@ The low `width` bits of the `size` bytes at `address` must be `bits` wherever `known` has a one.
@ If `infinity` is not zero they must also be a NaN, which is to exceed it but for the sign.
        .macro expect place, shown, address, size, width, bits, known, infinity=0
        text r4, "\place"
        text r5, "\shown"
        load r0, \address
        mov r3, #\size
        begin_table check_lane
        .irp number, (1<<(\width-1))-1, \known, \bits, \infinity
        .word (\number)&0xffffffff, (\number)>>32&0xffffffff
        .endr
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

@ The table has a halfword for each byte: the mask of its known bits, and below that their value.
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
        get r6, calls_made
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

        .macro expect_call_state place
        text r8, "\place"
        bl check_call_state
        .endm

        .macro expect_float_modes place
        text r8, "\place"
        bl check_float_modes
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
        mov r1, #4096
        bl clobber_core
        bl clobber_vfp
        .endm

        .macro reply
        b return_to_caller
        .endm

