//! The table of CPUs, against the newest LLVM assembler that is installed.

use foldcheck_arch::{Architecture, Cpu, Features};

use crate::llvm;

/// An instruction that needs each feature.
const FEATURES: [(Features, &str); 13] = [
    (Features::DSP, "smulbb r0, r0, r0"),
    (Features::DIVIDE, "udiv r0, r0, r0"),
    (Features::VFP2, "vadd.f32 s0, s0, s0"),
    (Features::VFP3, "vmov.f32 s0, #1.0"),
    (Features::VFP4, "vfma.f32 s0, s0, s0"),
    (Features::FP_ARMV8, "vmaxnm.f32 s0, s0, s0"),
    (Features::FP64, "vadd.f64 d0, d0, d0"),
    (Features::D32, "vadd.f64 d16, d16, d16"),
    (Features::NEON, "vadd.i32 d0, d0, d0"),
    (Features::FULLFP16, "vadd.f16 s0, s0, s0"),
    (Features::BF16, "vdot.bf16 d0, d0, d0"),
    (Features::I8MM, "vsmmla.s8 q0, q0, q0"),
    (Features::MVE, "vctp.32 r0"),
];

/// One that needs either of two architectures.
const ARCHITECTURES: [([Architecture; 2], &str); 4] = [
    ([Architecture::V6, Architecture::V6m], "rev r0, r0"),
    ([Architecture::V6t2, Architecture::V7m], "ubfx r0, r0, #1, #2"),
    ([Architecture::V8r, Architecture::V8mBase], "lda r0, [r0]"),
    ([Architecture::V81m, Architecture::V81m], "csel r0, r0, r1, eq"),
];

#[test]
fn each_cpu_has_what_llvm_assembles_for_it() {
    let (mut compared, mut wrong) = (0, Vec::new());
    for cpu in Cpu::all() {
        let features = FEATURES.map(|(feature, line)| (cpu.features.contains(feature), line));
        let includes =
            |either: [Architecture; 2]| either.iter().any(|&one| cpu.architecture.includes(one));
        let versions = ARCHITECTURES.map(|(either, line)| (includes(either), line));
        let lines = [&features[..], &versions].concat();
        let has_thumb_2 = includes(ARCHITECTURES[1].0) || cpu.architecture.is_m_profile();
        let triple = if has_thumb_2 { "thumb" } else { "arm" };
        // NEON is optional in ARMv7-A, and newer releases leave it off.
        let neon = if cpu.architecture == Architecture::V7a { "+neon" } else { "" };
        let source: String = lines.iter().map(|(_, line)| format!("{line}\n")).collect();
        let flags = format!("-triple={triple}-none-eabi -mcpu={} -mattr={neon}", cpu.name);
        let errors = llvm::run(&flags, &source).errors;
        if errors.contains("not a recognized processor") {
            continue;
        }
        for (index, (has, line)) in lines.iter().enumerate() {
            let is_refused = errors.contains(&format!("<stdin>:{}:", index + 1));
            wrong.extend((is_refused == *has).then(|| format!("`{line}` on {}", cpu.name)));
        }
        compared += 1;
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(compared > 70, "only {compared} CPUs are known to llvm-mc");
}
