//! The alignment that each kind of access needs.

use foldcheck_arch::InstructionSet::{Arm, Thumb};
use foldcheck_arch::{Alignment, AlignmentReason, Cpu, Target};

use crate::{corpus, llvm};

const STRICT: Target = Target { strict_alignment: true, ..Target::ARMV7A };

#[test]
fn some_accesses_must_be_aligned_on_every_cpu() {
    use AlignmentReason::*;
    for (bytes, reason, lines) in [
        (4, Multiple, "ldm r0!, {r1, r2}; stmdb r0, {r1, r8}; push {r4, lr}; pop {r4, r8, pc}"),
        (4, Doubleword, "ldrd r0, r1, [r2]; strd r0, r1, [r2, #-8]!; ldrd r0, r1, [r2], #8"),
        (4, FloatingPoint, "vldr d0, [r0]; vstr s0, [r0, #4]; vpush {d8}; vldmia r0, {s0, s1}"),
        (2, FloatingPoint, "vldr.16 s0, [r0]"),
        (2, Synchronization, "ldrexh r0, [r1]; strexh r0, r1, [r2]; ldah r0, [r1]; stlh r0, [r1]"),
        (
            4,
            Synchronization,
            "ldrex r0, [r1]; strex r0, r1, [r2]; lda r0, [r1]; stlex r0, r1, [r2]",
        ),
        (8, Synchronization, "ldrexd r0, r1, [r2]; strexd r0, r2, r3, [r4]; ldaexd r0, r1, [r2]"),
        (4, LoadToPc, "ldr pc, [r0]; ldr pc, [r0, r1, lsl #2]; ldr pc, [sp], #4"),
    ] {
        for (line, instruction) in [Arm, Thumb].map(|set| llvm::assemble(set, lines)).concat() {
            assert_eq!(
                instruction.alignment(Target::ARMV8A, 8),
                Alignment { bytes, reason },
                "{line}"
            );
        }
    }
    let on_armv5 = |line| llvm::assemble(Arm, line)[0].1.alignment(Target::ARMV5TE, 4);
    assert_eq!(on_armv5("ldrd r0, r1, [r2]"), Alignment { bytes: 8, reason: Doubleword });
    assert_eq!(on_armv5("swp r0, r1, [r2]"), Alignment { bytes: 4, reason: Synchronization });
}

#[test]
fn single_registers_must_be_aligned_only_if_the_target_says_so() {
    let lax = |target: Target| target.refined(None, "-strict-align").unwrap();
    let targets = [
        (Target::ARMV7A, AlignmentReason::Unrestricted),
        (lax(STRICT), AlignmentReason::Unrestricted),
        (Target::THUMBV7M.refined(None, "+strict-align").unwrap(), AlignmentReason::Strict),
        (Target::THUMBV6M.with_cpu(Cpu::CORTEX_M3), AlignmentReason::Strict),
        (lax(Target::ARMV5TE), AlignmentReason::Architecture),
        (Target::THUMBV7M.refined(Some("cortex-m23"), "").unwrap(), AlignmentReason::Architecture),
    ];
    let samples = corpus::ARM.iter().chain(&*corpus::THUMB_A);
    let singles = samples.filter(|sample| {
        sample.is_one_of("ldr str tbh")
            && !sample.is_one_of("ldrd strd ldrex strex")
            && !sample.text.contains(" pc,")
    });
    for sample in singles {
        for (target, reason) in targets {
            let bytes = if target.allows_misaligned() { 1 } else { 2 };
            let alignment = sample.instruction.alignment(target, 2);
            assert_eq!(alignment, Alignment { bytes, reason }, "{}", sample.text);
        }
    }
}

#[test]
fn neon_accesses_follow_their_hint_or_their_elements() {
    let samples = corpus::ARM.iter().chain(&*corpus::THUMB_A);
    let mut count = 0;
    for sample in samples.filter(|s| s.is_one_of("vld1 vld2 vld3 vld4 vst1 vst2 vst3 vst4")) {
        let bytes_after = |mark| {
            let digits = sample.text.split_once(mark)?.1.split([' ', ']']).next()?;
            Some(digits.parse::<u32>().unwrap() / 8)
        };
        let (hint, element) = (bytes_after(':'), bytes_after('.').unwrap());
        let bytes = [Target::ARMV7A, STRICT].map(|on| sample.instruction.alignment(on, 8).bytes);
        assert_eq!(bytes, [hint.unwrap_or(1), hint.unwrap_or(element)], "{}", sample.text);
        count += 1;
    }
    assert!(count > 300, "only {count} were compared");
}
