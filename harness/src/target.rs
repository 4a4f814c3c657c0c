//! The seven targets: a triple does not fix one, so each has its flags for llc and clang too.

use std::str::FromStr;

use foldcheck_emu::Cpu;
use foldcheck_ir::{Dialect, Module};
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};
use target_lexicon::{Architecture, ArmArchitecture, Environment, Triple};

use crate::Error;

/// An instruction set, a floating-point unit and an ABI.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, VariantArray, Serialize, Deserialize,
)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Target {
    /// A32 with NEON.
    #[default]
    #[strum(to_string = "armv7a-linux-gnueabihf")]
    Armv7a,
    /// Thumb-2 with NEON.
    #[strum(to_string = "thumbv7a-linux-gnueabihf")]
    Thumbv7a,
    /// AArch32 with NEON, `vsel` and division.
    #[strum(to_string = "armv8a-linux-gnueabihf")]
    Armv8a,
    /// A32 without an FPU or misaligned access.
    #[strum(to_string = "armv5te-none-eabi")]
    Armv5te,
    /// Cortex-M4 with its single-precision FPU.
    #[strum(to_string = "thumbv7em-none-eabihf")]
    Thumbv7em,
    /// Cortex-M3.
    #[strum(to_string = "thumbv7m-none-eabi")]
    Thumbv7m,
    /// Cortex-M0: Thumb-1.
    #[strum(to_string = "thumbv6m-none-eabi")]
    Thumbv6m,
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = Self::VARIANTS;

    pub(crate) fn has_neon(self) -> bool {
        matches!(self, Self::Armv7a | Self::Thumbv7a | Self::Armv8a)
    }

    pub(crate) fn has_hard_float(self) -> bool {
        self.has_neon() || self == Self::Thumbv7em
    }

    /// The flags that `llc` and `opt` need beside the triple.
    pub(crate) fn llc_flags(self) -> &'static [&'static str] {
        match self {
            Self::Armv7a | Self::Thumbv7a | Self::Armv8a => &["-mattr=+neon"],
            Self::Armv5te | Self::Thumbv6m => &["-mattr=+strict-align"],
            Self::Thumbv7em => &["-mcpu=cortex-m4"],
            Self::Thumbv7m => &[],
        }
    }

    /// The flags that `clang` needs beside the triple.
    pub(crate) fn clang_flags(self) -> &'static [&'static str] {
        match self {
            Self::Armv7a => &["-mfpu=neon"],
            Self::Thumbv7a => &["-mthumb", "-mfpu=neon"],
            Self::Armv8a => &["-mfpu=neon-fp-armv8"],
            Self::Armv5te | Self::Thumbv6m => &["-mfloat-abi=soft", "-mno-unaligned-access"],
            Self::Thumbv7em => &["-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16"],
            Self::Thumbv7m => &["-mfloat-abi=soft"],
        }
    }

    /// What to emulate. A compiler that is told of another CPU gets the model that has the most.
    pub(crate) fn machine(self, has_own_cpu: bool) -> foldcheck_emu::Target {
        use foldcheck_emu::Target as Machine;
        let (exact, largest) = match self {
            Self::Armv7a | Self::Thumbv7a => (Machine::ARMV7A, Cpu::Armv8),
            Self::Armv8a => (Machine::ARMV8A, Cpu::Armv8),
            Self::Armv5te => (Machine::ARMV5TE, Cpu::Armv8),
            Self::Thumbv7em => (Machine::THUMBV7EM, Cpu::CortexM7),
            Self::Thumbv7m => (Machine::THUMBV7M, Cpu::CortexM7),
            Self::Thumbv6m => (Machine::THUMBV6M, Cpu::CortexM7),
        };
        if has_own_cpu { Machine::new(largest, exact.float_abi) } else { exact }
    }

    /// A module as a compiler is given it.
    pub(crate) fn text_of(self, module: &Module, dialect: Dialect) -> String {
        format!("{}{}", self.header(), module.display(dialect))
    }

    /// The lines that start a module for this target.
    pub(crate) fn header(self) -> String {
        // LLVM normalizes a triple on the command line but not in a module, where one without a
        // vendor loses its `eabihf`.
        let triple = self.to_string().replacen('-', "-unknown-", 1);
        format!(
            "target datalayout = \"{}\"\ntarget triple = \"{triple}\"\n\n",
            foldcheck_ir::DATA_LAYOUT
        )
    }

    fn of_triple(text: &str) -> Option<Self> {
        use ArmArchitecture as Arm;
        let triple =
            Triple::from_str(&text.replace("thumbv7neon", "thumbv7a").replace("armv7l-", "armv7-"))
                .ok()?;
        let Architecture::Arm(architecture) = triple.architecture else { return None };
        let target = match architecture {
            Arm::Armv7 | Arm::Armv7a => Self::Armv7a,
            Arm::Thumbv7a => Self::Thumbv7a,
            Arm::Armv8 | Arm::Armv8a => Self::Armv8a,
            Arm::Armv5te => Self::Armv5te,
            Arm::Thumbv7em => Self::Thumbv7em,
            Arm::Thumbv7m | Arm::Armv7m => Self::Thumbv7m,
            Arm::Thumbv6m | Arm::Armv6m => Self::Thumbv6m,
            _ => return None,
        };
        let is_hard = match triple.environment {
            Environment::Eabihf | Environment::Gnueabihf | Environment::Musleabihf => true,
            Environment::Eabi | Environment::Gnueabi | Environment::Musleabi => false,
            _ if !text.contains('-') => target.has_hard_float(),
            _ => return None,
        };
        (is_hard == target.has_hard_float()).then_some(target)
    }
}

impl FromStr for Target {
    type Err = Error;

    /// Reads a triple as LLVM, clang or rustc spells it, or its architecture alone.
    fn from_str(text: &str) -> Result<Self, Error> {
        let known_spelling = text
            .replacen("thumbv7-", "thumbv7a-", 1)
            .replacen("armv7em-", "thumbv7em-", 1)
            .replacen("-unknown-none-", "-none-", 1);
        Self::of_triple(&known_spelling).ok_or_else(|| {
            let known: Vec<String> = Self::ALL.iter().map(Self::to_string).collect();
            Error::Usage(format!("the target `{text}` is not one of {}", known.join(", ")))
        })
    }
}

impl TryFrom<String> for Target {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        target.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triples_are_read_as_llvm_clang_and_rustc_spell_them() {
        for &target in Target::ALL {
            assert_eq!(target.to_string().parse::<Target>().unwrap(), target);
        }
        for (spelling, target) in [
            ("armv7-unknown-linux-gnueabihf", Target::Armv7a),
            ("armv7a-none-eabihf", Target::Armv7a),
            ("thumbv7neon-unknown-linux-gnueabihf", Target::Thumbv7a),
            ("thumbv7-unknown-linux-gnueabihf", Target::Thumbv7a),
            ("armv8a-unknown-linux-gnueabihf", Target::Armv8a),
            ("armv5te-unknown-linux-gnueabi", Target::Armv5te),
            ("thumbv7em-unknown-none-eabihf", Target::Thumbv7em),
            ("armv7em-none-eabihf", Target::Thumbv7em),
            ("armv6m-none-eabi", Target::Thumbv6m),
            ("thumbv7m", Target::Thumbv7m),
        ] {
            assert_eq!(spelling.parse::<Target>().ok(), Some(target), "{spelling}");
        }
        for other in [
            "aarch64-linux-gnu",
            "armv7a-linux-gnueabi",
            "thumbv7em-none-eabi",
            "armv7-apple-ios",
            "",
        ] {
            assert!(other.parse::<Target>().is_err(), "{other}");
        }
    }
}
