//! What instructions do with sp, against examples and against LLVM's text for them.

use foldcheck_arch::InstructionSet::{Arm, Thumb};
use foldcheck_arch::StackEffect::{self, Lowers, Raises, Sets};

use crate::corpus::{self, Sample};
use crate::llvm;

const UNCHANGED: StackEffect = StackEffect::None;

#[test]
fn examples_have_their_effect_and_are_plain_or_not() {
    for (effect, is_plain, lines) in [
        (Lowers, true, "push {r4, lr}; push {r4, r8}; vpush {d8}; str r0, [sp, #-4]!"),
        (Lowers, true, "strd r0, r1, [sp, #-8]!; sub sp, sp, #8; sub sp, sp, #4096"),
        (Raises, true, "pop {r4, pc}; pop {r4, r8}; vpop {s16}; ldr r0, [sp], #4"),
        (Raises, true, "ldrd r0, r1, [sp], #8; add sp, sp, #8; add sp, sp, #1020"),
        (Lowers, false, "sub sp, sp, #2; subs sp, sp, #8; strb r0, [sp, #-1]!; ldr r0, [sp], #-4"),
        (Raises, false, "add sp, sp, #1; vld1.8 {d0}, [sp]!; str r0, [sp, #4]!"),
        (Sets, false, "mov sp, r7; add sp, r4; ldr sp, [r0]; add sp, sp, #0x80000000"),
        (Sets, false, "vld1.8 {d0}, [sp], r0"),
        (
            UNCHANGED,
            true,
            "ldr r0, [sp]; str r8, [sp, #2048]; ldrh r0, [sp, #2]; ldrb r0, [sp, #1]",
        ),
        (UNCHANGED, true, "ldrd r0, r1, [sp, #4]; vldr d0, [sp, #4]; movw r0, #0xdddd"),
        (UNCHANGED, false, "mov r7, sp; add r0, sp, #8; cmp sp, r0; str sp, [r0]; str sp, [sp]"),
        (UNCHANGED, false, "ldr r0, [sp, #-4]; ldr r0, [sp, #2]; ldrh r0, [sp, #1]"),
        (UNCHANGED, false, "ldr r0, [sp, r1]; vldr s0, [sp, #-4]; vld1.8 {d0}, [sp]"),
    ] {
        for (line, instruction) in [Arm, Thumb].map(|set| llvm::assemble(set, lines)).concat() {
            let found = (instruction.stack_effect(), instruction.uses_sp_plainly());
            assert_eq!(found, (effect, is_plain), "{line}");
        }
    }
}

/// Whether the text shows that it writes sp.
fn writes_sp(sample: &Sample) -> bool {
    let text = &sample.text;
    let operands: Vec<_> = text[sample.mnemonic().len()..].split(',').map(str::trim).collect();
    let moves_to_core = sample.is_one_of("vmov")
        && ["r", "sp", "lr", "pc"].iter().any(|core| operands[0].starts_with(core));
    let results = if sample.is_one_of("strex stlex") {
        1
    } else if sample.is_one_of("st cmp cmn tst teq bx blx ldm vldm vstm fldm fstm vmsr") {
        0
    } else if moves_to_core
        || sample.is_one_of("ldrd ldrexd ldaexd smull umull smlal umlal umaal smlsld")
    {
        2
    } else {
        1
    };
    let is_indexed = text.rsplit_once(']').is_some_and(|(_, rest)| !rest.is_empty());
    let list = text.split_once('{').map_or("", |(_, list)| list);
    operands.iter().take(results).any(|&operand| operand == "sp")
        || sample.is_one_of("push pop vpush vpop")
        || sample.is_one_of("ldm") && list.contains("sp")
        || text.contains("sp!")
        || text.contains("[sp") && is_indexed
}

#[test]
fn the_effect_and_plainness_agree_with_llvms_text() {
    let mut wrong = Vec::new();
    let samples = corpus::ARM.iter().chain(&*corpus::THUMB_A);
    // These may change mode, or name a banked sp or another coprocessor's registers.
    for sample in samples.filter(|s| !s.is_one_of("srs rfe cps msr mrs mrc mrrc mcr ldc stc")) {
        let (text, instruction) = (&sample.text, sample.instruction);
        let is_push_or_pop = sample.is_one_of("push pop vpush vpop");
        let mentions = text.matches("sp").count() + usize::from(is_push_or_pop);
        let operands = text.split_once(' ').map_or("", |(_, operands)| operands);
        let is_adjustment = sample.is_one_of("add sub")
            && (operands.starts_with("sp, sp, #") || operands.starts_with("sp, #"));
        let is_access = sample.is_one_of("ldr str vldr vstr pld pli")
            && (text.contains("[sp]") || text.contains("[sp, #"));
        let is_list = sample.is_one_of("ldm stmdb fldmia fstmdb") && text.contains("sp!");
        let may_be_plain =
            is_adjustment || mentions == 1 && (is_push_or_pop || is_access || is_list);
        let (effect, is_plain) = (instruction.stack_effect(), instruction.uses_sp_plainly());
        let is_justified = if is_plain { mentions == 0 || may_be_plain } else { mentions > 0 };
        if !is_justified || (effect != UNCHANGED) != writes_sp(sample) {
            wrong.push(format!("`{text}`: {effect:?}, plain: {is_plain}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
