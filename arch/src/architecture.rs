//! The versions of the ARM architecture, and the features that a CPU may add.

use strum::{Display, VariantArray};

/// A version and profile of the ARM architecture. One that includes another comes after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
pub enum Architecture {
    /// ARMv4 and ARMv4T.
    #[strum(to_string = "ARMv4T")]
    V4t,
    /// ARMv5T to ARMv5TEJ.
    #[strum(to_string = "ARMv5TE")]
    V5te,
    /// ARMv6 to ARMv6KZ.
    #[strum(to_string = "ARMv6")]
    V6,
    /// ARMv6 with Thumb-2.
    #[strum(to_string = "ARMv6T2")]
    V6t2,
    /// ARMv7-R.
    #[strum(to_string = "ARMv7-R")]
    V7r,
    /// ARMv7-A.
    #[strum(to_string = "ARMv7-A")]
    V7a,
    /// The 32-bit state of ARMv8-R.
    #[strum(to_string = "ARMv8-R")]
    V8r,
    /// The 32-bit state of ARMv8-A and its successors.
    #[strum(to_string = "ARMv8-A")]
    V8a,
    /// ARMv6-M.
    #[strum(to_string = "ARMv6-M")]
    V6m,
    /// ARMv8-M baseline.
    #[strum(to_string = "ARMv8-M baseline")]
    V8mBase,
    /// ARMv7-M.
    #[strum(to_string = "ARMv7-M")]
    V7m,
    /// ARMv7E-M.
    #[strum(to_string = "ARMv7E-M")]
    V7em,
    /// ARMv8-M mainline.
    #[strum(to_string = "ARMv8-M mainline")]
    V8mMain,
    /// ARMv8.1-M.
    #[strum(to_string = "ARMv8.1-M")]
    V81m,
}

impl Architecture {
    /// Whether it is for microcontrollers, which have only Thumb.
    pub fn is_m_profile(self) -> bool {
        match self {
            Self::V4t | Self::V5te | Self::V6 | Self::V6t2 => false,
            Self::V7r | Self::V7a | Self::V8r | Self::V8a => false,
            Self::V6m | Self::V8mBase | Self::V7m | Self::V7em | Self::V8mMain | Self::V81m => true,
        }
    }

    /// Whether `ldr`, `ldrh` and their stores work at any address.
    #[inline]
    pub(crate) fn has_misaligned_access(self) -> bool {
        match self {
            Self::V4t | Self::V5te | Self::V6m | Self::V8mBase => false,
            Self::V6 | Self::V6t2 | Self::V7r | Self::V7a | Self::V8r | Self::V8a => true,
            Self::V7m | Self::V7em | Self::V8mMain | Self::V81m => true,
        }
    }

    /// Those that it adds to. The R profiles differ from A only in what no compiler emits, and the
    /// DSP instructions of ARMv7E-M are a [feature](Features::DSP).
    fn predecessors(self) -> &'static [Self] {
        match self {
            Self::V4t | Self::V6m => &[],
            Self::V5te => &[Self::V4t],
            Self::V6 => &[Self::V5te],
            Self::V6t2 => &[Self::V6],
            Self::V7r => &[Self::V6t2],
            Self::V7a => &[Self::V7r],
            Self::V8r => &[Self::V7a],
            Self::V8a => &[Self::V8r],
            Self::V8mBase | Self::V7m => &[Self::V6m],
            Self::V7em => &[Self::V7m],
            Self::V8mMain => &[Self::V7em, Self::V8mBase],
            Self::V81m => &[Self::V8mMain],
        }
    }

    /// Whether it has all of `other`.
    pub fn includes(self, other: Self) -> bool {
        self == other || self.predecessors().iter().any(|earlier| earlier.includes(other))
    }

    /// The least that includes both, if they are not of an M profile and another.
    pub fn join(self, other: Self) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|both| both.includes(self) && both.includes(other))
    }
}

bitflags::bitflags! {
    /// What a CPU may have beside its architecture. A feature is its own bit, which is its highest,
    /// and the bits of those that it builds on.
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
        /// Half-precision arithmetic.
        const FULLFP16 = 1 << 10 | Self::FP_ARMV8.bits();
        /// NEON's `bfloat` instructions.
        const BF16 = 1 << 11 | Self::NEON.bits();
        /// NEON's matrix multiplies.
        const I8MM = 1 << 12 | Self::NEON.bits();
        /// The M-profile vector extension.
        const MVE = 1 << 13 | Self::DSP.bits();
    }
}

impl Features {
    /// Each feature with its name. bitflags' own iterators leave out those that others imply.
    fn each() -> impl Iterator<Item = (&'static str, Self)> {
        <Self as bitflags::Flags>::FLAGS.iter().map(|flag| (flag.name(), *flag.value()))
    }

    /// These features, less each that builds on all of `gone`.
    pub(crate) fn without(self, gone: Self) -> Self {
        let dependent = Self::each().filter(|(_, feature)| feature.contains(gone));
        dependent.fold(self, |rest, (_, feature)| {
            rest.difference(Self::from_bits_retain(1 << feature.bits().ilog2()))
        })
    }

    /// The names of those that `other` lacks.
    pub(crate) fn beyond(self, other: Self) -> Vec<String> {
        let more = Self::each().filter(|&(_, one)| self.contains(one) && !other.contains(one));
        more.map(|(name, _)| name.to_lowercase().replace('_', "-")).collect()
    }
}
