//! Unicorn's processor models.

use foldcheck_arch::{ByteOrder, Cpu, Features, Target};
use unicorn_engine::ArmCpuModel;

/// A model, and the CPU that it stands for. An instruction that it lacks is a trap.
#[derive(Clone, Copy)]
pub(super) struct Model {
    pub(super) cpu: Cpu,
    pub(super) id: ArmCpuModel,
}

/// The smaller of two that could run the same code comes first.
const MODELS: [Model; 9] = [
    Model { cpu: Cpu::ARM926, id: ArmCpuModel::Model_926 },
    Model { cpu: Cpu::CORTEX_A9, id: ArmCpuModel::CORTEX_A9 },
    Model { cpu: Cpu::CORTEX_A15, id: ArmCpuModel::CORTEX_A15 },
    Model { cpu: Cpu::CORTEX_A53, id: ArmCpuModel::MAX },
    Model { cpu: Cpu::CORTEX_M0, id: ArmCpuModel::CORTEX_M0 },
    Model { cpu: Cpu::CORTEX_M3, id: ArmCpuModel::CORTEX_M3 },
    Model { cpu: Cpu::CORTEX_M4, id: ArmCpuModel::CORTEX_M4 },
    Model { cpu: Cpu::CORTEX_M7, id: ArmCpuModel::CORTEX_M7 },
    Model { cpu: Cpu::CORTEX_M33, id: ArmCpuModel::CORTEX_M33 },
];

impl Model {
    /// The smallest model that has all that the target's code may use.
    pub(super) fn for_target(target: Target) -> Option<Self> {
        // The ARM926 runs Thumb's `bl` as two instructions, so a block could start between them.
        let splits_calls = |model: &Model| model.cpu == Cpu::ARM926 && target.is_thumb1();
        // No model of the M profile has big-endian data.
        let has_order =
            |model: &Model| target.byte_order == ByteOrder::Little || !model.is_thumb_only();
        let mut able = MODELS.into_iter().filter(|it| has_order(it) && !splits_calls(it));
        able.find(|it| it.cpu.runs(target.architecture, target.features))
    }

    pub(super) fn is_thumb_only(self) -> bool {
        self.cpu.architecture.is_m_profile()
    }

    /// The size of the floating-point register bank, in 128-bit registers.
    pub(super) fn quads(self) -> usize {
        match self.cpu.features {
            features if features.contains(Features::D32) => 16,
            features if features.contains(Features::VFP2) => 8,
            _ => 0,
        }
    }
}
