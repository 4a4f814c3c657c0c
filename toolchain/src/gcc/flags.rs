//! How GCC is told of a target. It has no flag for a triple.

use foldcheck_arch::{ByteOrder, Cpu, Features, FloatAbi, InstructionSet, Target};

use crate::spec::Words;

/// The CPU that the user names, without its `+nofp` and the like.
pub(super) fn named_cpu(words: &Words) -> Option<&str> {
    words.value_of("mcpu")?.split('+').next()
}

/// The largest FPU that a target has all of.
fn fpu(target: Target) -> &'static str {
    let units = [
        ("neon-fp-armv8", Features::NEON | Features::FP_ARMV8),
        ("neon-vfpv4", Features::NEON | Features::VFP4),
        ("neon", Features::NEON),
        ("fpv5-d16", Features::FP_ARMV8 | Features::FP64),
        ("fpv5-sp-d16", Features::FP_ARMV8),
        ("vfpv3-d16", Features::VFP3 | Features::FP64),
        ("fpv4-sp-d16", Features::VFP4),
    ];
    units
        .into_iter()
        .find(|(_, needs)| target.features.contains(*needs))
        .map_or("vfpv2", |(name, _)| name)
}

/// Those that the user's own `words` leave open.
pub(super) fn for_target(target: Target, words: &Words) -> Vec<String> {
    let (architecture, cpu) = (words.value_of("march"), named_cpu(words).and_then(Cpu::named));
    let is_m_profile = cpu.is_some_and(|it| it.architecture.is_m_profile())
        || architecture.is_some_and(|it| it.contains("-m"));
    let has_fpu =
        target.has_float_registers() && !target.is_thumb1() && cpu.is_none_or(|it| it.has_fpu());
    let mut flags = Vec::new();
    if !words.has_flag("mcpu") && architecture.is_none() {
        flags.push(format!("-mcpu={}", target.cpu.name));
    }
    // A CPU brings its FPU, but an architecture only with a suffix.
    if has_fpu && !words.has_flag("mfpu") && architecture.is_some_and(|it| !it.contains('+')) {
        flags.push(format!("-mfpu={}", fpu(target)));
    }
    if !words.has_flag("marm") && !words.has_flag("mthumb") {
        let is_thumb = is_m_profile || target.instruction_set == InstructionSet::Thumb;
        flags.push(if is_thumb { "-mthumb" } else { "-marm" }.to_owned());
    }
    if !words.has_flag("mfloat-abi") {
        let abi = match target.float_abi {
            FloatAbi::Hard => "hard",
            FloatAbi::Soft if has_fpu => "softfp",
            FloatAbi::Soft => "soft",
        };
        flags.push(format!("-mfloat-abi={abi}"));
    }
    flags.extend((target.byte_order == ByteOrder::Big).then(|| "-mbig-endian".to_owned()));
    flags
}
