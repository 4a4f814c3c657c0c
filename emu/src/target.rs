//! The processor and the floating-point ABI that a machine emulates.
//!
//! ARM or Thumb is no part of a target: each symbol of an object says which it is.

use std::fmt;

/// A processor model. An instruction that the model lacks is a trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cpu {
    /// ARMv5TE, without a floating-point unit.
    Arm926,
    /// ARMv7-A with VFPv3 and NEON.
    CortexA9,
    /// ARMv7-A with VFPv4, NEON and integer division.
    CortexA15,
    /// The 32-bit state of ARMv8-A.
    Armv8,
    /// ARMv6-M.
    CortexM0,
    /// ARMv7-M.
    CortexM3,
    /// ARMv7E-M with a single-precision floating-point unit.
    CortexM4,
    /// ARMv7E-M with a double-precision floating-point unit.
    CortexM7,
}

impl Cpu {
    pub(crate) fn is_thumb_only(self) -> bool {
        matches!(self, Self::CortexM0 | Self::CortexM3 | Self::CortexM4 | Self::CortexM7)
    }

    /// The size of the floating-point register bank, in 128-bit registers.
    pub(crate) fn quads(self) -> usize {
        match self {
            Self::Arm926 | Self::CortexM0 | Self::CortexM3 => 0,
            Self::CortexM4 | Self::CortexM7 => 8,
            Self::CortexA9 | Self::CortexA15 | Self::Armv8 => 16,
        }
    }

    pub(crate) fn has_fpu(self) -> bool {
        self.quads() > 0
    }
}

/// Where floats and vectors are passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatAbi {
    /// In core registers: the base standard, whether or not the code uses an FPU inside.
    Soft,
    /// In VFP registers.
    Hard,
}

impl fmt::Display for FloatAbi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Soft => "soft-float",
            Self::Hard => "hard-float",
        })
    }
}

/// What a [`Machine`](crate::Machine) emulates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The processor.
    pub cpu: Cpu,
    /// The variant of the procedure call standard.
    pub float_abi: FloatAbi,
}

impl Target {
    /// `armv7a-linux-gnueabihf` and `thumbv7a-linux-gnueabihf`.
    pub const ARMV7A: Self = Self::new(Cpu::CortexA9, FloatAbi::Hard);
    /// `armv8a-linux-gnueabihf`.
    pub const ARMV8A: Self = Self::new(Cpu::Armv8, FloatAbi::Hard);
    /// `armv5te-none-eabi`.
    pub const ARMV5TE: Self = Self::new(Cpu::Arm926, FloatAbi::Soft);
    /// `thumbv7em-none-eabihf`.
    pub const THUMBV7EM: Self = Self::new(Cpu::CortexM4, FloatAbi::Hard);
    /// `thumbv7m-none-eabi`.
    pub const THUMBV7M: Self = Self::new(Cpu::CortexM3, FloatAbi::Soft);
    /// `thumbv6m-none-eabi`.
    pub const THUMBV6M: Self = Self::new(Cpu::CortexM0, FloatAbi::Soft);

    /// Any other combination.
    pub const fn new(cpu: Cpu, float_abi: FloatAbi) -> Self {
        Self { cpu, float_abi }
    }
}
