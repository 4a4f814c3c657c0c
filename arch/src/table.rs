//! Every target that a triple can name: each version of the architecture, in each instruction set,
//! float ABI and byte order that it has.

use std::sync::LazyLock;

use crate::target::STRICT_ALIGN;
use crate::{
    Architecture, ByteOrder, Cpu, Features, FloatAbi, InstructionSet, Target, ToolFlags,
    VectorPassing,
};

/// A version as triples spell it, and the CPU that stands for it. Each has an FPU if it can, so a
/// soft-float triple is `softfp` until a flag takes the FPU away.
const VERSIONS: [(&str, &str); 20] = [
    ("v4t", "arm7tdmi"),
    ("v5te", "arm926ej-s"),
    ("v6", "arm1176jzf-s"),
    ("v6t2", "arm1156t2f-s"),
    ("v7a", "cortex-a9"),
    ("v7ve", "cortex-a15"),
    ("v7r", "cortex-r5"),
    ("v8a", "cortex-a53"),
    ("v8.1a", "cortex-a53"),
    ("v8.2a", "cortex-a55"),
    ("v8.3a", "cortex-a55"),
    ("v8.4a", "cortex-a55"),
    ("v8.5a", "cortex-a55"),
    ("v8r", "cortex-r52"),
    ("v6m", "cortex-m0"),
    ("v7m", "cortex-m3"),
    ("v7em", "cortex-m4"),
    ("v8m.base", "cortex-m23"),
    ("v8m.main", "cortex-m33"),
    ("v8.1m.main", "cortex-m55"),
];

static TARGETS: LazyLock<Vec<Target>> = LazyLock::new(|| {
    let mut targets = Target::COMMON.to_vec();
    for (version, cpu) in VERSIONS.into_iter().filter_map(|(it, cpu)| Some((it, Cpu::named(cpu)?)))
    {
        for set in [InstructionSet::Arm, InstructionSet::Thumb] {
            for abi in [FloatAbi::Hard, FloatAbi::Soft] {
                let is_new = |new: &Target| Target::COMMON.iter().all(|it| it.triple != new.triple);
                targets.extend(combination(version, cpu, set, abi).filter(is_new));
            }
        }
    }
    let big_endian = Vec::from_iter(targets.iter().copied().map(big_endian));
    [targets, big_endian].concat()
});

fn big_endian(target: Target) -> Target {
    let triple = target.triple.replacen('v', "ebv", 1).leak();
    Target { triple, byte_order: ByteOrder::Big, ..target }
}

impl Target {
    /// Every target that a triple can name.
    pub fn all() -> &'static [Self] {
        &TARGETS
    }

    /// Whether its code has only the 16-bit instructions of Thumb, and a few more.
    pub fn is_thumb1(self) -> bool {
        self.instruction_set == InstructionSet::Thumb
            && !self.architecture.includes(Architecture::V7m)
            && !self.architecture.includes(Architecture::V6t2)
    }
}

fn combination(version: &str, cpu: Cpu, set: InstructionSet, abi: FloatAbi) -> Option<Target> {
    let mut target = Target { float_abi: abi, ..Target::plain("", cpu, set) };
    let (architecture, is_hard) = (cpu.architecture, abi == FloatAbi::Hard);
    let gets_vfp2 = is_hard && architecture == Architecture::V5te;
    // Thumb-1 has no instruction that reaches the FPU.
    if (set == InstructionSet::Arm && architecture.is_m_profile())
        || (is_hard && (target.is_thumb1() || !(cpu.has_fpu() || gets_vfp2)))
    {
        return None;
    }

    let is_application = matches!(architecture, Architecture::V7a | Architecture::V8a);
    let usual = if architecture == Architecture::V7a { Target::ARMV7A } else { Target::ARMV8A };
    let (mut llc, mut clang) = if is_application && version != "v7ve" {
        (usual.flags.llc.to_vec(), usual.flags.clang.to_vec())
    } else {
        let flag: &str = format!("-mcpu={}", cpu.name).leak();
        (vec![flag], vec![flag])
    };
    target.vector_passing = VectorPassing::with(cpu.features);
    if gets_vfp2 {
        target.features |= Features::FP64;
        llc.push("-mattr=+vfp2");
        clang.push("-mfpu=vfpv2");
    }
    if !architecture.has_misaligned_access() {
        target.strict_alignment = true;
        llc.extend(STRICT_ALIGN.llc);
        clang.push("-mno-unaligned-access");
    }
    clang.extend((set == InstructionSet::Thumb).then_some("-mthumb"));
    target.flags = ToolFlags { llc: llc.leak(), clang: clang.leak() };

    let prefix = if set == InstructionSet::Arm { "arm" } else { "thumb" };
    let system = if is_application { "linux-gnueabi" } else { "none-eabi" };
    target.triple = format!("{prefix}{version}-{system}{}", if is_hard { "hf" } else { "" }).leak();
    Some(target)
}
