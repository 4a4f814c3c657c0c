//! Whatever the AAPCS leaves open is junk, and that junk depends on the seed alone.

use std::collections::HashSet;

use foldcheck_arch::Extension;
use foldcheck_emu::{Function, Input, Machine, Reply, Signature, Type};

use crate::support::*;

/// Pieces of code that each put something undefined into r0.
const CORE: [&str; 7] = [
    "",
    "mov r0, r1",
    "mov r0, r2",
    "mov r0, r3",
    "mov r0, r12",
    "mrs r0, apsr",
    "ldr r0, [sp, #-200]",
];
const VFP: [&str; 3] = ["vmov r0, s0", "vmov r0, s15", "vmrs r0, fpscr"];
const NEON: [&str; 2] = ["vmov r0, r1, d16", "vmov r1, r0, d31"];

fn leaks() -> [(Platform, Vec<&'static str>); 3] {
    [(ARM, [&CORE[..], &VFP, &NEON].concat()), (M4, [&CORE[..], &VFP].concat()), (M3, CORE.into())]
}

fn values(machine: &mut Machine, function: &Function, inputs: &[Input]) -> Vec<u128> {
    results(machine, function, inputs).into_iter().map(Result::unwrap).collect()
}

fn distinct(values: &[u128]) -> usize {
    values.iter().collect::<HashSet<_>>().len()
}

#[test]
fn the_caller_leaves_junk_that_depends_only_on_the_seed() {
    let f = Function::new("f", words(0));
    let inputs = reseeded(&Input::default(), 32);
    for (platform, leaks) in leaks() {
        let mut machine = Machine::new(platform.target).unwrap();
        for leak in leaks {
            // The store would show if the stack were not refilled.
            let source = format!("fn f; {leak}; str r0, [sp, #-196]; str sp, [sp, #-200]; bx lr");
            machine.load(&platform.assemble(&source)).unwrap();
            let together = values(&mut machine, &f, &inputs);
            assert!(distinct(&together) > 8, "{platform:?}: {leak}");

            machine.load(&platform.assemble(&format!(".space 5000; {source}"))).unwrap();
            for (input, value) in inputs.iter().zip(together).rev() {
                assert_eq!(result(&mut machine, &f, input.clone()), Ok(value), "{leak}");
            }
        }
    }
}

#[test]
fn a_callee_scrambles_all_that_it_may() {
    let mut f = Function::new("f", words(0));
    f.callees = vec![callee("g", Signature::new([Type::I32; 5], None))];
    let inputs = reseeded(&Input { replies: vec![Reply::default()], ..Input::default() }, 32);
    for (platform, leaks) in leaks() {
        let mut clear = String::from(
            "movs r0, #0; movs r1, #0; movs r2, #0; movs r3, #0; mov r12, r0
             msr apsr_nzcvq, r0; str r0, [sp]; str r0, [sp, #-200]",
        );
        if leaks.contains(&VFP[0]) {
            clear += "; vmov s0, r0; vmov s15, r0; vmsr fpscr, r0";
        }
        if leaks.contains(&NEON[0]) {
            clear += "; vmov d16, r0, r0; vmov d31, r0, r0";
        }
        for leak in leaks.into_iter().chain(["ldr r0, [sp]"]) {
            let source = format!("fn f; push {{r0, lr}}; {clear}; bl g; {leak}; pop {{r1, pc}}");
            let values = values(&mut platform.load_assembly(&source), &f, &inputs);
            assert!(distinct(&values) > 8, "{platform:?}: {leak}");
        }
    }
}

#[test]
fn narrow_values_are_extended_only_on_request() {
    let mut machine = ARM.load_assembly(
        "fn register; bx lr
         fn stack; ldr r0, [sp]; bx lr
         fn reply; b g",
    );
    for extension in [Extension::None, Extension::Zero, Extension::Sign] {
        let narrow = Type::int(3, extension);
        let mut f = Function::new("", Signature::new([narrow; 5], Some(Type::I32)));
        f.callees = vec![callee("g", Signature::new([], Some(narrow)))];
        let replies = vec![Reply { result: 0xf5, ..Reply::default() }];
        let inputs = reseeded(&Input { replies, ..Input::new([0xf5; 5]) }, 32);
        for symbol in ["register", "stack", "reply"] {
            f.symbol = symbol.into();
            let values = values(&mut machine, &f, &inputs);
            match extension {
                Extension::Zero => assert_eq!(values, [5; 32]),
                Extension::Sign => assert_eq!(values, [0xffff_fffd; 32]),
                _ => assert!(distinct(&values) > 8 && values.iter().all(|value| value & 7 == 5)),
            }
        }
    }
}

#[test]
fn the_stack_is_aligned_to_eight_and_no_more() {
    let mut machine = ARM.load_assembly("fn f; and r0, sp, #15; bx lr");
    let inputs = reseeded(&Input::default(), 32);
    let values = values(&mut machine, &Function::new("f", words(0)), &inputs);
    assert_eq!(HashSet::from_iter(values), HashSet::from([0, 8]));
}
