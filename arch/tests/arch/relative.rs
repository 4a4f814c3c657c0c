//! The targets of branches and literal loads, against LLVM's text for them.

use foldcheck_arch::InstructionSet;

use crate::corpus::{self, Sample};

/// The distance from pc that the text shows.
fn distance(sample: &Sample) -> Option<i64> {
    let text = &sample.text;
    let is_branch = sample.is_one_of("b cb") && !sample.is_one_of("bic bf bkpt");
    let is_literal = sample.is_one_of("ldr vldr") && text.contains("[pc, #") && text.ends_with(']');
    let number = text.rsplit_once('#').filter(|_| is_branch || is_literal)?.1;
    number.trim_end_matches(']').parse().ok()
}

#[test]
fn targets_agree_with_llvms_text() {
    const ADDRESS: u32 = 0x1000_0000;
    let (mut compared, mut wrong) = (0, Vec::new());
    for sample in corpus::ARM.iter().chain(&*corpus::THUMB_A) {
        let Some(distance) = distance(sample) else { continue };
        let ahead = if sample.instruction.set() == InstructionSet::Arm { 8 } else { 4 };
        // The low bits of a `blx` only choose the instruction set.
        let found = sample.instruction.relative_target(ADDRESS).map(|it| i64::from(it) >> 2);
        if found != Some((i64::from(ADDRESS) + ahead + distance) >> 2) {
            wrong.push(&sample.text);
        }
        compared += 1;
    }
    assert!(compared > 30 && wrong.is_empty(), "{compared} {wrong:#?}");
}
