//! Chooses what stands in for the target's processor.

use foldcheck_arch::{
    Architecture, Availability, ByteOrder, Cpu, Features, Instruction, Requirement, Target,
};

/// The processors of `qemu-arm -cpu` but for `max`, smallest first, and the CPU that each is like.
/// Those of ARMv4 and the smaller ones of the M profile lack the driver's VFP.
const MODELS: [(&str, &str); 5] = [
    ("arm926", "arm926ej-s"),
    ("arm1176", "arm1176jzf-s"),
    ("cortex-r5f", "cortex-r5"),
    ("cortex-a9", "cortex-a9"),
    ("cortex-a15", "cortex-a15"),
];

/// What runs the code, and what else judges its instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Processor {
    /// For `qemu-arm -cpu`.
    pub(super) model: &'static str,
    /// Whether `llvm-objdump` looks for instructions that the target's CPU lacks.
    pub(super) is_listed: bool,
}

impl Processor {
    /// It runs the code of every target but ARMv8.1-M.
    const ANY: Self = Self { model: "max", is_listed: false };
    const CORTEX_M55: Self = Self { model: "cortex-m55", is_listed: false };

    /// One that runs the target's code.
    pub(super) fn usual(target: Target) -> Self {
        if target.architecture == Architecture::V81m { Self::CORTEX_M55 } else { Self::ANY }
    }

    pub(super) fn is_thumb_only(self) -> bool {
        self.model == Self::CORTEX_M55.model
    }

    /// The smallest that runs the target's code.
    #[cfg(test)]
    pub(super) fn smallest(target: Target) -> Self {
        let model = smallest(target).map_or("max", |(model, _)| model);
        Self { model, is_listed: can_be_listed(target) }
    }

    /// One that refuses an instruction which the target lacks.
    pub(super) fn without(instruction: Instruction, target: Target) -> Option<Self> {
        let lacks = |cpu| Availability::new(target.with_cpu(cpu)).missing(instruction);
        if let Some((model, _)) = smallest(target).filter(|&(_, cpu)| lacks(cpu).is_some()) {
            return Some(Self { model, is_listed: false });
        }
        // The disassembler can take these for other instructions.
        let is_ambiguous = matches!(
            lacks(target.cpu)?,
            Requirement::Armv81m | Requirement::Mve | Requirement::MveOrSystemCoprocessor
        );
        (!is_ambiguous && can_be_listed(target))
            .then_some(Self { is_listed: true, ..Self::usual(target) })
    }

    /// One on which the same returns change the instruction set as on the target.
    pub(super) fn interworking_as(target: Target) -> Option<Self> {
        match target.architecture {
            Architecture::V4t | Architecture::V6t2 => None,
            Architecture::V5te | Architecture::V6 => {
                let (model, cpu) = smallest(target)?;
                (!cpu.architecture.includes(Architecture::V7r))
                    .then_some(Self { model, is_listed: false })
            }
            _ => Some(Self::usual(target)),
        }
    }
}

/// Whether `--mcpu` gives the disassembler all that the target has. For the other profiles it
/// leaves out options such as NEON.
fn can_be_listed(target: Target) -> bool {
    target.byte_order == ByteOrder::Little
        && target.architecture.is_m_profile()
        && target.cpu.runs(target.architecture, target.features)
}

fn smallest(target: Target) -> Option<(&'static str, Cpu)> {
    MODELS.into_iter().find_map(|(model, name)| {
        let mut cpu = Cpu::named(name)?;
        // Even qemu's arm926 has an FPU.
        cpu.features |= Features::FP64;
        cpu.runs(target.architecture, target.features).then_some((model, cpu))
    })
}
