//! What a target is. A triple does not fix a target, so each has its flags for each tool too.

use std::fmt;

use strum::{Display, EnumString, VariantNames};

use crate::{Architecture, Cpu, Features};

/// The instructions that a compiler emits unless a function asks for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InstructionSet {
    /// A32.
    Arm,
    /// T32.
    Thumb,
}

/// The order of a value's bytes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
pub enum ByteOrder {
    /// The least significant first.
    #[strum(to_string = "little-endian")]
    Little,
    /// The most significant first.
    #[strum(to_string = "big-endian")]
    Big,
}

impl ByteOrder {
    /// The number in up to 16 bytes.
    #[inline]
    pub fn read(self, bytes: &[u8]) -> u128 {
        let append = |value, byte: &u8| value << 8 | u128::from(*byte);
        match self {
            Self::Little => bytes.iter().rfold(0, append),
            Self::Big => bytes.iter().fold(0, append),
        }
    }

    /// Fills up to 16 bytes with as much of a number as they hold.
    #[inline]
    pub fn write(self, value: u128, bytes: &mut [u8]) {
        bytes.copy_from_slice(&value.to_le_bytes()[..bytes.len()]);
        if self == Self::Big {
            bytes.reverse();
        }
    }

    /// The bytes of a word.
    #[inline]
    pub fn word(self, value: u32) -> [u8; 4] {
        match self {
            Self::Little => value.to_le_bytes(),
            Self::Big => value.to_be_bytes(),
        }
    }

    /// Turns a number of `size` bytes into its bytes in memory, the first one lowest; and back.
    pub fn reorder(self, value: u128, size: u32) -> u128 {
        self.read(&value.to_le_bytes()[..size as usize])
    }
}

/// What runs a target's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Engine {
    /// A library within the process.
    Unicorn,
    /// `qemu-arm`, as a child process.
    Qemu,
}

/// Where floats and vectors are passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatAbi {
    /// In core registers: the base standard, whether or not the code uses an FPU inside.
    Soft,
    /// In VFP registers.
    Hard,
}

impl fmt::Display for FloatAbi {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Soft => "soft-float",
            Self::Hard => "hard-float",
        })
    }
}

/// How a vector of 64 or 128 bits crosses a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VectorPassing {
    /// As the compiler likes: without a vector unit, LLVM splits it into lanes.
    Unspecified,
    /// One of 128 bits whole, and the other as the compiler likes: MVE has only that size.
    Quads,
    /// Whole, as the AAPCS's containerized vector.
    Containerized,
}

impl VectorPassing {
    /// What a vector unit among these features allows.
    pub fn with(features: Features) -> Self {
        match features {
            _ if features.contains(Features::NEON) => Self::Containerized,
            _ if features.contains(Features::MVE) => Self::Quads,
            _ => Self::Unspecified,
        }
    }
}

/// What each tool needs beside the triple.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ToolFlags {
    /// For `llc` and `opt`.
    pub llc: &'static [&'static str],
    /// For `clang`.
    pub clang: &'static [&'static str],
}

/// What code is compiled for, and run on. Its text and its JSON are its triple.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The triple, as foldcheck spells it.
    pub triple: &'static str,
    /// The architecture whose instructions the code may use.
    pub architecture: Architecture,
    /// The processor.
    pub cpu: Cpu,
    /// The features that the code may use.
    pub features: Features,
    /// ARM or Thumb.
    pub instruction_set: InstructionSet,
    /// The byte order of data.
    pub byte_order: ByteOrder,
    /// The variant of the procedure call standard.
    pub float_abi: FloatAbi,
    /// How vectors are passed.
    pub vector_passing: VectorPassing,
    /// Whether the code was asked not to make misaligned accesses.
    pub strict_alignment: bool,
    /// Whether the code was asked not to load from itself.
    pub is_execute_only: bool,
    /// How each tool is told of all this.
    pub flags: ToolFlags,
    /// The engine that the user has chosen, if any.
    pub engine: Option<Engine>,
}

pub(crate) const STRICT_ALIGN: ToolFlags = ToolFlags {
    llc: &["-mattr=+strict-align"],
    clang: &["-mfloat-abi=soft", "-mno-unaligned-access"],
};

impl Target {
    /// A32 with NEON.
    pub const ARMV7A: Self = Self {
        float_abi: FloatAbi::Hard,
        vector_passing: VectorPassing::Containerized,
        flags: ToolFlags { llc: &["-mattr=+neon"], clang: &["-mfpu=neon"] },
        ..Self::plain("armv7a-linux-gnueabihf", Cpu::CORTEX_A9, InstructionSet::Arm)
    };
    /// Thumb-2 with NEON.
    pub const THUMBV7A: Self = Self {
        float_abi: FloatAbi::Hard,
        vector_passing: VectorPassing::Containerized,
        flags: ToolFlags { llc: &["-mattr=+neon"], clang: &["-mthumb", "-mfpu=neon"] },
        ..Self::plain("thumbv7a-linux-gnueabihf", Cpu::CORTEX_A9, InstructionSet::Thumb)
    };
    /// AArch32 with NEON, `vsel` and division.
    pub const ARMV8A: Self = Self {
        float_abi: FloatAbi::Hard,
        vector_passing: VectorPassing::Containerized,
        flags: ToolFlags { llc: &["-mattr=+neon"], clang: &["-mfpu=neon-fp-armv8"] },
        ..Self::plain("armv8a-linux-gnueabihf", Cpu::CORTEX_A53, InstructionSet::Arm)
    };
    /// A32 without an FPU or misaligned access.
    pub const ARMV5TE: Self = Self {
        strict_alignment: true,
        flags: STRICT_ALIGN,
        ..Self::plain("armv5te-none-eabi", Cpu::ARM926, InstructionSet::Arm)
    };
    /// Cortex-M4 with its single-precision FPU.
    pub const THUMBV7EM: Self = Self {
        float_abi: FloatAbi::Hard,
        flags: ToolFlags {
            llc: &["-mcpu=cortex-m4"],
            clang: &["-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16"],
        },
        ..Self::plain("thumbv7em-none-eabihf", Cpu::CORTEX_M4, InstructionSet::Thumb)
    };
    /// Cortex-M3.
    pub const THUMBV7M: Self = Self {
        flags: ToolFlags { llc: &[], clang: &["-mfloat-abi=soft"] },
        ..Self::plain("thumbv7m-none-eabi", Cpu::CORTEX_M3, InstructionSet::Thumb)
    };
    /// Cortex-M0: Thumb-1.
    pub const THUMBV6M: Self = Self {
        strict_alignment: true,
        flags: STRICT_ALIGN,
        ..Self::plain("thumbv6m-none-eabi", Cpu::CORTEX_M0, InstructionSet::Thumb)
    };

    /// One of each kind of code. [`Target::all`] starts with these.
    pub const COMMON: &[Self] = &[
        Self::ARMV7A,
        Self::THUMBV7A,
        Self::ARMV8A,
        Self::ARMV5TE,
        Self::THUMBV7EM,
        Self::THUMBV7M,
        Self::THUMBV6M,
    ];

    /// Little-endian and soft-float, with all that the CPU has.
    pub(crate) const fn plain(
        triple: &'static str,
        cpu: Cpu,
        instruction_set: InstructionSet,
    ) -> Self {
        Self {
            triple,
            architecture: cpu.architecture,
            cpu,
            features: cpu.features,
            instruction_set,
            byte_order: ByteOrder::Little,
            float_abi: FloatAbi::Soft,
            vector_passing: VectorPassing::Unspecified,
            strict_alignment: false,
            is_execute_only: false,
            flags: ToolFlags { llc: &[], clang: &[] },
            engine: None,
        }
    }

    /// The same triple and ABI on another processor.
    pub fn with_cpu(self, cpu: Cpu) -> Self {
        Self { cpu, architecture: cpu.architecture, features: cpu.features, ..self }
    }

    /// Whether it has the registers s0 to s31.
    pub fn has_float_registers(self) -> bool {
        self.features.contains(Features::VFP2) || self.features.contains(Features::MVE)
    }

    /// Whether an ordinary load or store may be misaligned.
    #[inline]
    pub fn allows_misaligned(self) -> bool {
        self.architecture.has_misaligned_access() && !self.strict_alignment
    }

    /// The CPU, and what the target has beyond or short of it: `cortex-a9 without neon`.
    pub fn processor(self) -> String {
        let mut text = self.cpu.name.to_owned();
        if self.architecture != self.cpu.architecture {
            text += &format!(" as {}", self.architecture);
        }
        let (own, usual) = (self.features, self.cpu.features);
        for (word, features) in [("with", own.beyond(usual)), ("without", usual.beyond(own))] {
            if !features.is_empty() {
                text += &format!(" {word} {}", features.join(", "));
            }
        }
        text
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::ARMV7A
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.triple)
    }
}
