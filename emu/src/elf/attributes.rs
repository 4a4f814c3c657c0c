//! Reads the build attributes in `.ARM.attributes`, by the "Addenda to the ABI for the Arm
//! Architecture".

use std::collections::HashMap;

use foldcheck_arch::{Architecture, Cpu, Features, FloatAbi};
use object::elf::Tag_File;
use object::read::elf::AttributesSection;

use super::Header;

const CPU_RAW_NAME: u64 = 4;
const CPU_NAME: u64 = 5;
const CPU_ARCH: u64 = 6;
const CPU_ARCH_PROFILE: u64 = 7;
const FP_ARCH: u64 = 10;
const SIMD_ARCH: u64 = 12;
const FP_NUMBER_MODEL: u64 = 23;
const HARD_FP_USE: u64 = 27;
const VFP_ARGS: u64 = 28;
const COMPATIBILITY: u64 = 32;
const DIV_USE: u64 = 44;
const DSP_EXTENSION: u64 = 46;
const MVE_ARCH: u64 = 48;

/// What an object says that it was compiled for. It need not say anything.
#[derive(Clone, Debug, Default)]
pub struct BuildAttributes {
    /// The CPU, if it names one of the table.
    pub cpu: Option<Cpu>,
    numbers: HashMap<u64, u64>,
}

impl BuildAttributes {
    fn number(&self, tag: u64) -> u64 {
        self.numbers.get(&tag).copied().unwrap_or(0)
    }

    /// `None` if the object works with either ABI or does not say.
    pub(crate) fn float_abi(&self) -> Option<FloatAbi> {
        match self.numbers.get(&VFP_ARGS) {
            Some(0) => Some(FloatAbi::Soft),
            Some(1) => Some(FloatAbi::Hard),
            // Compilers leave out the default, soft float. Assemblers leave out both tags.
            None if self.number(FP_NUMBER_MODEL) != 0 => Some(FloatAbi::Soft),
            _ => None,
        }
    }

    /// The architecture, if it is stated.
    pub fn architecture(&self) -> Option<Architecture> {
        let profile = u8::try_from(self.number(CPU_ARCH_PROFILE)).unwrap_or(0);
        Some(match (self.numbers.get(&CPU_ARCH)?, profile) {
            (0..=2, _) => Architecture::V4t,
            (3..=5, _) => Architecture::V5te,
            (6 | 7 | 9, _) => Architecture::V6,
            (8, _) => Architecture::V6t2,
            (10, b'M') => Architecture::V7m,
            (10, b'A') => Architecture::V7a,
            (10, _) => Architecture::V7r,
            (11 | 12, _) => Architecture::V6m,
            (13, _) => Architecture::V7em,
            (15, _) => Architecture::V8r,
            (16, _) => Architecture::V8mBase,
            (17, _) => Architecture::V8mMain,
            // A number that is newer than this list stands for the newest of its profile.
            (21, _) | (_, b'M') => Architecture::V81m,
            _ => Architecture::V8a,
        })
    }

    /// The features that it states beside the architecture.
    pub fn features(&self) -> Features {
        let fpu = match self.number(FP_ARCH) {
            0 => Features::empty(),
            1 | 2 => Features::VFP2,
            3 => Features::D32,
            4 => Features::VFP3,
            5 => Features::VFP4 | Features::D32,
            6 => Features::VFP4,
            7 => Features::FP_ARMV8 | Features::D32,
            _ => Features::FP_ARMV8,
        };
        let is_m_profile = self.architecture().is_some_and(Architecture::is_m_profile);
        let others = [
            (!fpu.is_empty() && self.number(HARD_FP_USE) != 1, Features::FP64),
            (self.number(SIMD_ARCH) != 0, Features::NEON),
            (self.number(DIV_USE) == 2, Features::DIVIDE),
            (self.number(DIV_USE) == 2 && !is_m_profile, Features::DIVIDE_ARM),
            (self.number(DSP_EXTENSION) != 0, Features::DSP),
            (self.number(MVE_ARCH) != 0, Features::MVE),
        ];
        others.into_iter().filter(|(has, _)| *has).fold(fpu, |all, (_, feature)| all | feature)
    }
}

pub(super) fn read(section: &AttributesSection<'_, Header>) -> object::Result<BuildAttributes> {
    let mut attributes = BuildAttributes::default();
    for vendor in section.subsections()? {
        let vendor = vendor?;
        if vendor.vendor() != b"aeabi" {
            continue;
        }
        for scope in vendor.subsubsections() {
            let scope = scope?;
            if scope.tag() != Tag_File {
                continue;
            }
            let mut reader = scope.attributes();
            while let Some(tag) = reader.read_tag()? {
                // From 32 on, the parity of a tag gives the type of its value.
                let is_text = matches!(tag, CPU_RAW_NAME | CPU_NAME) || (tag > 32 && tag % 2 == 1);
                if !is_text {
                    attributes.numbers.insert(tag, reader.read_integer()?);
                }
                if is_text || tag == COMPATIBILITY {
                    let text = String::from_utf8_lossy(reader.read_string()?);
                    if tag == CPU_NAME {
                        attributes.cpu = Cpu::named(&text.to_lowercase());
                    }
                }
            }
        }
    }
    Ok(attributes)
}
