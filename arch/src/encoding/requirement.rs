//! What an instruction may need of a target.

use strum::Display;

use crate::{Architecture, Features, Target};

/// What an instruction needs. Its text completes "it needs ...".
///
/// An option that [`Features`] does not track, such as CRC or the half-precision conversions, is
/// taken to be there if some CPU of the target's kind has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
pub enum Requirement {
    /// Any profile but M.
    #[strum(to_string = "an A- or R-profile CPU")]
    NotMProfile,
    /// ARMv5T, or any M profile.
    #[strum(to_string = "ARMv5")]
    Armv5,
    /// What the E of ARMv5TE adds.
    #[strum(to_string = "ARMv5TE")]
    Armv5te,
    /// ARMv6, ARMv6K or ARMv6-M.
    #[strum(to_string = "ARMv6")]
    Armv6,
    /// The ARM instructions that came with Thumb-2.
    #[strum(to_string = "ARMv6T2")]
    Armv6t2,
    /// ARMv6T2 or ARMv7-M.
    #[strum(to_string = "Thumb-2")]
    Thumb2,
    /// The part of Thumb-2 that ARMv6-M has.
    #[strum(to_string = "Thumb-2 or ARMv6-M")]
    Thumb2OrArmv6m,
    /// The part of Thumb-2 that ARMv8-M baseline has.
    #[strum(to_string = "Thumb-2 or ARMv8-M baseline")]
    Thumb2OrBaseline,
    /// ARMv7, or for the barriers any M profile.
    #[strum(to_string = "ARMv7")]
    Armv7,
    /// ARMv8-A or ARMv8-R, with their options: CRC, cryptography, dot products and the like.
    #[strum(to_string = "ARMv8-A or ARMv8-R")]
    Armv8,
    /// ARMv8 of any profile.
    #[strum(to_string = "ARMv8's acquire and release instructions")]
    AcquireRelease,
    /// ARMv8-M, baseline or mainline.
    #[strum(to_string = "ARMv8-M")]
    Armv8m,
    /// ARMv8.1-M.
    #[strum(to_string = "ARMv8.1-M")]
    Armv81m,
    /// The M-profile vector extension.
    #[strum(to_string = "MVE")]
    Mve,
    /// MVE, whose encodings the other profiles give to the system coprocessors.
    #[strum(to_string = "MVE or a system coprocessor")]
    MveOrSystemCoprocessor,
    /// Thumb's saturating, packed and halfword multiply instructions.
    #[strum(to_string = "the DSP extension")]
    Dsp,
    /// `sdiv` and `udiv` in Thumb.
    #[strum(to_string = "hardware division")]
    Divide,
    /// `sdiv` and `udiv` in ARM.
    #[strum(to_string = "hardware division in ARM state")]
    DivideArm,
    /// VFPv2.
    #[strum(to_string = "an FPU")]
    Fpu,
    /// VFPv3, with its optional half-precision conversions.
    #[strum(to_string = "VFPv3")]
    Vfp3,
    /// VFPv4.
    #[strum(to_string = "VFPv4")]
    Vfp4,
    /// ARMv8's FPU, which the M profile calls FPv5.
    #[strum(to_string = "ARMv8's FPU")]
    FpArmv8,
    /// Arithmetic on doubles.
    #[strum(to_string = "double precision")]
    Fp64,
    /// The upper half of the register bank.
    #[strum(to_string = "d16 to d31")]
    D32,
    /// Advanced SIMD.
    #[strum(to_string = "NEON")]
    Neon,
    /// NEON's roundings, `vmaxnm` and `vminnm`.
    #[strum(to_string = "ARMv8's NEON")]
    NeonArmv8,
    /// Arithmetic on halves.
    #[strum(to_string = "half-precision arithmetic")]
    FullFp16,
    /// The `bfloat` instructions.
    #[strum(to_string = "the BF16 extension")]
    Bf16,
    /// NEON's integer matrix multiplies.
    #[strum(to_string = "the I8MM extension")]
    I8mm,
    /// Code that is not execute-only.
    #[strum(to_string = "code that can be read")]
    ReadableCode,
}

impl Requirement {
    pub(super) fn is_met_by(self, target: Target) -> bool {
        use Architecture::*;
        let architecture = target.architecture;
        let from = |firsts: &[Architecture]| firsts.iter().any(|&one| architecture.includes(one));
        let has = |features| target.features.contains(features);
        // Build attributes leave out a feature that is a fixed part of the architecture.
        match self {
            Self::NotMProfile => !architecture.is_m_profile(),
            Self::Armv5 => from(&[V5te, V6m]),
            Self::Armv5te => from(&[V6, V7m]) || from(&[V5te]) && has(Features::DSP),
            Self::Armv6 => from(&[V6, V6m]),
            Self::Armv6t2 => from(&[V6t2]),
            Self::Thumb2 => from(&[V6t2, V7m]),
            Self::Thumb2OrArmv6m => from(&[V6t2, V6m]),
            Self::Thumb2OrBaseline => from(&[V6t2, V7m, V8mBase]),
            Self::Armv7 => from(&[V7r, V6m]),
            Self::Armv8 => from(&[V8r]),
            Self::AcquireRelease => from(&[V8r, V8mBase]),
            Self::Armv8m => from(&[V8mBase]),
            Self::Armv81m => from(&[V81m]) || has(Features::MVE),
            Self::Mve => has(Features::MVE),
            Self::MveOrSystemCoprocessor => has(Features::MVE) || !architecture.is_m_profile(),
            Self::Dsp => has(Features::DSP) || from(&[V6]) || architecture == V7em,
            Self::Divide => {
                has(Features::DIVIDE) || from(&[V8r, V7m, V8mBase]) || architecture == V7r
            }
            Self::DivideArm => has(Features::DIVIDE_ARM) || from(&[V8r]),
            Self::Fpu => has(Features::VFP2),
            Self::Vfp3 => has(Features::VFP3),
            Self::Vfp4 => has(Features::VFP4),
            Self::FpArmv8 => has(Features::FP_ARMV8),
            Self::Fp64 => has(Features::FP64),
            Self::D32 => has(Features::D32),
            Self::Neon => has(Features::NEON),
            Self::NeonArmv8 => has(Features::FP_ARMV8) || from(&[V8r]),
            Self::FullFp16 => has(Features::FULLFP16),
            Self::Bf16 => has(Features::BF16),
            Self::I8mm => has(Features::I8MM),
            Self::ReadableCode => !target.is_execute_only,
        }
    }
}
