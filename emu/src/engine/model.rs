//! Unicorn's processor models.

use foldcheck_arch::{ByteOrder, Cpu, Features, FloatAbi, Target};
use unicorn_engine::ArmCpuModel;

use crate::Error;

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

/// Fails if no model can run a target's code.
pub fn check_target(target: Target) -> Result<(), Error> {
    Model::for_target(target).map(drop)
}

/// The CPU that a target's code runs on.
pub(crate) fn emulated_cpu(target: Target) -> Result<Cpu, Error> {
    Ok(Model::for_target(target)?.cpu)
}

impl Model {
    /// The smallest model that has all that the target's code may use.
    pub(super) fn for_target(target: Target) -> Result<Self, Error> {
        if target.float_abi == FloatAbi::Hard && !target.features.contains(Features::VFP2) {
            return Err(Error::NoFpu(target.processor()));
        }
        let mut models = MODELS.into_iter().filter(|_| target.byte_order == ByteOrder::Little);
        // The ARM926 runs Thumb's `bl` as two instructions, so a block could start between them.
        let splits_calls = |model: &Model| model.cpu == Cpu::ARM926 && target.is_thumb1();
        let model = models
            .find(|it| it.cpu.runs(target.architecture, target.features) && !splits_calls(it));
        model.ok_or_else(|| Error::NoModel(target.processor()))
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
