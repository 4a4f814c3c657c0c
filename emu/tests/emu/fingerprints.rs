//! When two objects count as having the same code for a function.

use foldcheck_emu::{Fingerprint, Fingerprinter};

use crate::support::*;

/// `f` loads from a table, and calls a function that is not exported.
const PROGRAM: &str =
    ".align 2; fn f; ldr r1, 1f; ldr r0, [r1]; b.n helper; .align 2; 1: .word table
    .size f, . - f
    .type helper, %function; helper: adds r0, #1; bx lr; .size helper, . - helper
    .section .rodata; .globl table; table: .word 7; .size table, 4";

fn fingerprint(source: &str, names: &[&str]) -> Option<Fingerprint> {
    let object = THUMB.assemble(source);
    Fingerprinter::new(&object).ok()?.of(names.iter().copied())
}

#[test]
fn other_functions_do_not_count_but_all_that_is_used_does() {
    let of = |source: &str| fingerprint(source, &["f", "helper"]).expect("a fingerprint");
    assert!(of(PROGRAM) == of(&format!("fn other; movs r0, #0; bx lr; {PROGRAM}")));
    for (old, new) in
        [("ldr r0", "ldrb r0"), ("#1", "#2"), (".word 7", ".word 8"), (".rodata", ".data")]
    {
        assert!(of(PROGRAM) != of(&PROGRAM.replace(old, new)), "{new}");
    }
}

#[test]
fn code_that_reaches_beyond_its_symbols_has_none() {
    assert!(fingerprint(PROGRAM, &["f"]).is_none());
    for (old, new) in
        [("1: .word table", ""), (".size table, 4", ""), (".word table", ".word .rodata")]
    {
        let source =
            PROGRAM.replace(old, new).replace(".section", ".align 2; 1: .word 0; .section");
        assert!(fingerprint(&source, &["f", "helper"]).is_none(), "{old}");
    }
}
