//! What a target lacks, against what LLVM's assembler takes for it.

use std::collections::BTreeMap;

use foldcheck_arch::{Architecture, Availability, Features, InstructionSet, Requirement, Target};

use crate::corpus::{self, Sample};
use crate::llvm;

/// CPUs of the A and R profiles and older, and the features to add or remove.
const CLASSIC: &[(&str, &str)] = &[
    ("arm7tdmi", ""),
    ("arm10tdmi", ""),
    ("arm926ej-s", ""),
    ("arm1176jz-s", ""),
    ("arm1156t2f-s", ""),
    ("cortex-r4", ""),
    ("cortex-r5", ""),
    ("cortex-r5", "-fp64"),
    ("cortex-a9", "+neon"),
    ("cortex-a9", "+vfp3,-neon"),
    ("cortex-a15", "+neon"),
    ("cortex-r52", ""),
    ("cortex-r52", "-d32"),
    ("cortex-a53", ""),
    ("cortex-a76", ""),
];

const M_PROFILE: &[(&str, &str)] = &[
    ("cortex-m0", ""),
    ("cortex-m23", ""),
    ("cortex-m3", ""),
    ("cortex-m4", ""),
    ("cortex-m7", ""),
    ("cortex-m7", "-fp64"),
    ("cortex-m33", ""),
    ("cortex-m33", "-dsp,-fpregs"),
];

/// Privileged instructions and those of other coprocessors, which the tables need not cover.
const UNCOVERED: &str = "cdp ldc stc mcr mrc mrrc smc hvc eret dcps setpan cps srs rfe";

/// What the assembler takes where the Arm ARM says that the CPU lacks it.
const LLVM_IS_LAXER: &[(Requirement, &str)] = &[
    (Requirement::Armv5te, "ldrd strd pld qadd qsub qdadd qdsub"),
    (Requirement::Armv6, "setend ldrex strex sxt uxt ssat usat q uq sh uh sadd uadd ssub usub"),
    (Requirement::Armv6, "sasx uasx ssax usax"),
    (Requirement::Armv6t2, "ldrht ldrsbt ldrsht strht"),
    (Requirement::Vfp3, "vcvt."),
    (Requirement::Fpu, "vcvtb vcvtt"),
    (Requirement::Fp64, "vmov.f64"),
    (Requirement::Armv81m, "ldm.w"),
];

/// What is let pass though the assembler may refuse it: hints, `udf`, and what differs from another
/// instruction only in its registers.
const TABLES_ARE_LAXER: &str = "pldw pli sevl udf clrex mrs msr vmrs vmsr vscclrm";

/// The options that the target is taken to have, because `Features` does not track them.
fn options(target: Target) -> String {
    let from = |architecture| target.architecture.includes(architecture);
    let has = |features| target.features.contains(features);
    let options = [
        (has(Features::VFP3), ",+fp16"),
        (from(Architecture::V7r), ",+mp"),
        (from(Architecture::V8r), ",+crc,+v8.3a"),
        (from(Architecture::V8r) && has(Features::NEON), ",+crypto,+dotprod"),
        (has(Features::FULLFP16), ",+fp16fml"),
        (from(Architecture::V8mBase), ",+8msecext"),
    ];
    options.into_iter().filter_map(|(applies, option)| applies.then_some(option)).collect()
}

fn agrees(sample: &Sample, missing: Option<Requirement>, llvm_takes_it: bool) -> bool {
    let text = &sample.text;
    // Where sp and pc may stand depends on the architecture, and the tables leave that alone.
    let has_sp_or_pc = text.contains("sp") || text.contains("pc");
    match (missing, llvm_takes_it) {
        (None, true) | (Some(_), false) => true,
        (Some(Requirement::Mve), true) => text.starts_with("orrs") && has_sp_or_pc,
        (Some(requirement), true) => {
            LLVM_IS_LAXER.iter().any(|&(lax, words)| lax == requirement && sample.is_one_of(words))
        }
        (None, false) => {
            // Old Thumb has no `add r0, r1` on paper. MVE's `vmov.32 q0[0], r0` is VFP's with d0.
            let is_low_add = sample.mnemonic() == "add" && sample.bytes.len() == 2;
            let is_lane_move = sample.mnemonic() == "vmov.32" && text.contains('q');
            sample.is_one_of(TABLES_ARE_LAXER) || has_sp_or_pc || is_low_add || is_lane_move
        }
    }
}

fn compare(base: Target, cpus: &[(&str, &str)], samples: &[Sample]) {
    let samples: Vec<_> = samples.iter().filter(|sample| !sample.is_one_of(UNCOVERED)).collect();
    let lines: Vec<_> = samples.iter().map(|sample| &sample.text[..]).collect();
    let mut wrong = BTreeMap::new();
    for (cpu, features) in cpus {
        let target = base.refined(Some(cpu), features).unwrap();
        let availability = Availability::new(target);
        let flags =
            llvm::flags(base.instruction_set, cpu, &format!("{features}{}", options(target)));
        for (sample, bytes) in samples.iter().zip(llvm::encode(&flags, &lines)) {
            let missing = availability.missing(sample.instruction);
            if !agrees(sample, missing, bytes.as_ref() == Some(&sample.bytes)) {
                let message = format!("`{}` on {cpu} {features} lacks {missing:?}", sample.text);
                wrong.insert(sample.mnemonic(), message);
            }
        }
    }
    assert!(wrong.is_empty(), "{:#?}", wrong.values());
}

#[test]
fn arm_is_available_where_llvm_assembles_it() {
    compare(Target::ARMV7A, CLASSIC, &corpus::ARM);
}

#[test]
fn thumb_is_available_where_llvm_assembles_it() {
    compare(Target::THUMBV7A, &[CLASSIC, M_PROFILE].concat(), &corpus::THUMB_A);
}

#[test]
fn m_profile_thumb_is_available_where_llvm_assembles_it() {
    compare(Target::THUMBV7M, M_PROFILE, &corpus::THUMB_M);
}

#[test]
fn the_requirement_is_what_the_target_lacks() {
    for (target, line, requirement) in [
        (Target::ARMV5TE, "uxtb r0, r0", Requirement::Armv6),
        (Target::ARMV7A, "sdiv r0, r0, r1", Requirement::DivideArm),
        (Target::THUMBV6M, "mla r0, r1, r2, r3", Requirement::Thumb2),
        (Target::THUMBV7M, "smlad r0, r1, r2, r3", Requirement::Dsp),
        (Target::THUMBV7M, "ldrexd r0, r1, [r2]", Requirement::NotMProfile),
        (Target::THUMBV7M, "vadd.f64 d0, d0, d0", Requirement::Fpu),
        (Target::THUMBV7EM, "vadd.f64 d0, d0, d0", Requirement::Fp64),
        (Target::THUMBV7EM, "vldr d16, [r0]", Requirement::D32),
        (Target::THUMBV7EM, "vadd.i32 d0, d0, d0", Requirement::Neon),
    ] {
        let (_, instruction) = llvm::assemble(target.instruction_set, line)[0];
        assert_eq!(Availability::new(target).missing(instruction), Some(requirement), "{line}");
    }
    let (_, arm) = llvm::assemble(InstructionSet::Arm, "bx lr")[0];
    assert_eq!(Availability::new(Target::THUMBV7M).missing(arm), Some(Requirement::NotMProfile));
}
