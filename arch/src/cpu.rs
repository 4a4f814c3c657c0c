//! The table of CPUs.

/// A version and profile of the ARM architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Architecture {
    /// ARMv5TE.
    V5te,
    /// ARMv7-A.
    V7a,
    /// The 32-bit state of ARMv8-A.
    V8a,
    /// ARMv6-M.
    V6m,
    /// ARMv7-M.
    V7m,
    /// ARMv7E-M.
    V7em,
}

impl Architecture {
    /// Whether it is for microcontrollers, which have only Thumb.
    pub fn is_m_profile(self) -> bool {
        match self {
            Self::V5te | Self::V7a | Self::V8a => false,
            Self::V6m | Self::V7m | Self::V7em => true,
        }
    }

    /// The architecture that it adds to.
    fn predecessor(self) -> Option<Self> {
        match self {
            Self::V5te | Self::V6m => None,
            Self::V7a => Some(Self::V5te),
            Self::V8a => Some(Self::V7a),
            Self::V7m => Some(Self::V6m),
            Self::V7em => Some(Self::V7m),
        }
    }

    /// Whether it has all of `other`.
    pub fn includes(self, other: Self) -> bool {
        self == other || self.predecessor().is_some_and(|earlier| earlier.includes(other))
    }
}

bitflags::bitflags! {
    /// What a CPU may have beside its architecture. A feature includes those that it builds on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u32 {
        /// The saturating and halfword multiply instructions.
        const DSP = 1;
        /// `sdiv` and `udiv` in Thumb.
        const DIVIDE = 1 << 1;
        /// The same in A32.
        const DIVIDE_ARM = 1 << 2;
        /// Single-precision arithmetic, in d0 to d15.
        const VFP2 = 1 << 3;
        /// Float constants, and conversions to fixed point.
        const VFP3 = 1 << 4 | Self::VFP2.bits();
        /// Fused multiply-add.
        const VFP4 = 1 << 5 | Self::VFP3.bits();
        /// `vsel`, `vmaxnm` and the roundings.
        const FP_ARMV8 = 1 << 6 | Self::VFP4.bits();
        /// Double-precision arithmetic.
        const FP64 = 1 << 7 | Self::VFP2.bits();
        /// d16 to d31.
        const D32 = 1 << 8 | Self::VFP3.bits();
        /// Advanced SIMD.
        const NEON = 1 << 9 | Self::D32.bits() | Self::FP64.bits();
    }
}

/// A processor.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Cpu {
    /// Its name for `-mcpu`.
    pub name: &'static str,
    /// Its architecture.
    pub architecture: Architecture,
    /// What it has beside that, in its fullest configuration.
    pub features: Features,
}

/// Makes each row a constant, and lists them all in `Cpu::ALL`.
macro_rules! cpus {
    ($($constant:ident: $name:literal, $architecture:ident, [$($feature:ident),*];)*) => {
        impl Cpu {
            $(
                #[doc = concat!("`", $name, "`.")]
                pub const $constant: &Self = &Self {
                    name: $name,
                    architecture: Architecture::$architecture,
                    features: Features::empty()$(.union(Features::$feature))*,
                };
            )*
            /// Every CPU.
            pub const ALL: &[&Self] = &[$(Self::$constant),*];
        }
    };
}

cpus! {
    ARM926:     "arm926ej-s", V5te, [DSP];
    CORTEX_A9:  "cortex-a9",  V7a,  [DSP, NEON];
    CORTEX_A15: "cortex-a15", V7a,  [DSP, DIVIDE, DIVIDE_ARM, VFP4, NEON];
    CORTEX_A53: "cortex-a53", V8a,  [DSP, DIVIDE, DIVIDE_ARM, FP_ARMV8, NEON];
    CORTEX_M0:  "cortex-m0",  V6m,  [];
    CORTEX_M3:  "cortex-m3",  V7m,  [DIVIDE];
    CORTEX_M4:  "cortex-m4",  V7em, [DSP, DIVIDE, VFP4];
    CORTEX_M7:  "cortex-m7",  V7em, [DSP, DIVIDE, FP_ARMV8, FP64];
}

impl Cpu {
    /// The CPU of that name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().copied().find(|cpu| cpu.name == name)
    }

    /// Whether it has every instruction of this architecture with these features.
    pub fn runs(&self, architecture: Architecture, features: Features) -> bool {
        self.architecture.includes(architecture) && self.features.contains(features)
    }

    /// Whether it has floating-point registers.
    pub fn has_fpu(&self) -> bool {
        self.features.contains(Features::VFP2)
    }
}
