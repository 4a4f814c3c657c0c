/* Gives repro.o pages of its own, which the driver can watch. Each section of its data has the
   alignment that it asks for and no more, and room around it in which a stray access shows. */

PHDRS {
    code PT_LOAD FLAGS(5);
    driver PT_LOAD FLAGS(5);
    constants PT_LOAD FLAGS(4);
    variables PT_LOAD FLAGS(6);
    others PT_LOAD FLAGS(6);
    callbacks PT_LOAD FLAGS(5);
    thread PT_TLS;
}

SECTIONS {
    /DISCARD/ : { *(.ARM.exidx*) }

    . = 0x19000000;
    .text : {
        code_start = .;
        INPUT_SECTION_FLAGS(SHF_EXECINSTR) */repro.o(*)
        code_end = .;
        /* The compiler's own runtime, and room for a breakpoint. */
        INPUT_SECTION_FLAGS(SHF_EXECINSTR) *(EXCLUDE_FILE(*/driver.o) *)
        . += 4;
    } :code
    code_pages_end = ALIGN(4096);

    . = code_pages_end + 0x100000;
    .driver : { driver_start = .; */driver.o(.text) driver_end = .; } :driver

    . = 0x1a000000;
    constant_pages_start = .;
    .before_constants : { LONG(0) } :constants
@CONSTANTS@
    .after_constants (. + 64) : { LONG(0) } :constants
    constant_pages_end = ALIGN(4096);

    . = 0x1c000000;
    variable_pages_start = .;
    .before_variables : { LONG(0) } :variables
@VARIABLES@
    /* The one thread keeps its variables where they are linked, behind 8 bytes of its own. */
    . = ALIGN(. + 64, 64);
    .thread : { */repro.o(.tdata* .tbss*) } :variables :thread
    thread_storage = ADDR(.thread);
    thread_pointer = ADDR(.thread) - MAX(8, ALIGNOF(.thread));
@THREAD_LOCALS@
    .after_variables (. + 64) : { LONG(0) } :variables
    variable_pages_end = ALIGN(4096);
    largest_block = @LARGEST@;

    . = 0x1e000000;
    .others : {
        data_sections = .;
@ROWS@
        LONG(0) LONG(0) LONG(0) LONG(0) LONG(0)
        *(.rodata* .data* .bss* COMMON .got* .ARM.extab*)
    } :others

    .callbacks 0x1f080000 : { */driver.o(.callbacks) } :callbacks
}
