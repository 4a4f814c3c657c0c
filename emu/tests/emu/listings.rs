//! Disassembly and counts of executed instructions.

use foldcheck_emu::{
    Error, Function, Input, LineKind, Outcomes, Profile, disassemble, function_symbols,
};

use crate::support::*;

const SOURCE: &str = "
    fn first; bx lr
    fn f
        ldr r1, 2f
        movw r2, :lower16:table + 4
    1:  subs r0, #1
        bne 1b
        bl g
        b local
    2:  .word counter
    .type local, %function
    local: bx lr
    .data; .word 0; counter: .word 0";

fn listing(platform: Platform, source: &str) -> Vec<String> {
    let lines = disassemble(&platform.assemble(source), platform.target, "f").unwrap();
    lines.iter().map(|line| line.to_string().trim().into()).collect()
}

#[test]
fn a_listing_names_its_targets_and_shows_pools_as_data() {
    assert_eq!(
        listing(ARM, SOURCE),
        [
            "0:  ldr r1, [pc, #0x10]",
            "4:  movw r2, #4  @ table+0x4",
            "8:  subs r0, r0, #1",
            "c:  bne f+0x8",
            "10:  bl g",
            "14:  b local",
            "18:  .word 0x00000004  @ counter",
        ]
    );
    assert_eq!(
        listing(M3, SOURCE),
        [
            "0:  ldr r1, [pc, #0xc]",
            "2:  movw r2, #4  @ table+0x4",
            "6:  subs r0, #1",
            "8:  bne f+0x6",
            "a:  bl g",
            "e:  b local",
            "10:  .word 0x00000004  @ counter",
        ]
    );
}

#[test]
fn a_listing_goes_on_after_bytes_that_do_not_decode() {
    let object = V8.assemble("fn f; .inst 0xffffffff; vselgt.f32 s0, s1, s2; .byte 1, 2, 3");
    let lines = disassemble(&object, V8.target, "f").unwrap();
    assert_eq!(
        Vec::from_iter(lines.iter().map(|line| (line.kind, line.text.as_str()))),
        [
            (LineKind::Instruction, ".inst 0xffffffff"),
            (LineKind::Instruction, "vselgt.f32 s0, s1, s2"),
            (LineKind::Data, ".short 0x0201"),
            (LineKind::Data, ".byte 0x03"),
        ]
    );
}

#[test]
fn functions_are_listed_in_order() {
    let object = ARM.assemble(SOURCE);
    assert_eq!(function_symbols(&object).unwrap(), ["first", "f", "local"]);
    let error = Error::NoSuchFunction("counter".into());
    assert_eq!(disassemble(&object, ARM.target, "counter"), Err(error));
}

#[test]
fn a_profile_counts_by_mnemonic_and_condition() {
    // In Thumb, a page boundary splits the IT block.
    let source = ".space 1020; fn f; subs r0, #1; it gt; addgt r1, #1; bgt f; bx lr";
    let inputs = [Input::new([3, 0]), Input::new([1, 0])];
    for (platform, it) in [(ARM, None), (THUMB, Some("it gt 4"))] {
        let (mut outcomes, mut profile) = (Outcomes::default(), Profile::default());
        let f = Function::new("f", words(2));
        platform
            .load_assembly(source)
            .run_profiled(&f, &inputs, &mut outcomes, &mut profile)
            .unwrap();
        let counts = profile.iter().map(|(name, condition, n)| format!("{name} {condition} {n}"));
        let expected = ["add gt 4", "b gt 4", "bx al 2"].into_iter().chain(it).chain(["sub al 4"]);
        assert_eq!(Vec::from_iter(counts), Vec::from_iter(expected));
        assert_eq!(profile.total(), if it.is_some() { 18 } else { 14 });
    }
}

#[test]
fn a_profile_has_the_forms_and_the_neighbours_that_ran() {
    let source = "fn f; push {r4-r7, lr}; add r0, r0, r1, lsl #2; vadd.i16 q0, q1, q2
        pop {r4-r7, pc}; mul r0, r1, r2";
    let (mut outcomes, mut profile) = (Outcomes::default(), Profile::default());
    let f = Function::new("f", words(2));
    ARM.load_assembly(source)
        .run_profiled(&f, &[Input::new([1, 2])], &mut outcomes, &mut profile)
        .unwrap();
    assert_eq!(
        Vec::from_iter(profile.forms()),
        ["add r, r, r, lsl #", "pop {r, pc}", "push {r, r}", "vadd.i16 q, q, q"]
    );
    assert_eq!(Vec::from_iter(profile.pairs()), ["add vadd", "push add", "vadd pop"]);
    assert_eq!(Vec::from_iter(profile.typed_names()), ["vadd.i16"]);
}
