//! Capstone, reduced to what the disassembler and the profile need.

use std::fmt;

use capstone::arch::arm::{ArchExtraMode, ArchMode, ArmCC, ArmOperandType};
use capstone::prelude::*;
use capstone::{Insn, InsnGroupType};
use foldcheck_arch::{Architecture, Features, InstructionSet, Target};

use crate::Error;
use crate::elf::Encoding;

/// The condition under which an instruction takes effect, by its usual suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Condition {
    /// Always.
    Al,
    /// Equal.
    Eq,
    /// Not equal.
    Ne,
    /// Unsigned higher or same.
    Hs,
    /// Unsigned lower.
    Lo,
    /// Negative.
    Mi,
    /// Positive or zero.
    Pl,
    /// Overflow.
    Vs,
    /// No overflow.
    Vc,
    /// Unsigned higher.
    Hi,
    /// Unsigned lower or same.
    Ls,
    /// Signed greater or equal.
    Ge,
    /// Signed less.
    Lt,
    /// Signed greater.
    Gt,
    /// Signed less or equal.
    Le,
}

impl Condition {
    fn from_capstone(condition: ArmCC) -> Self {
        match condition {
            ArmCC::ARM_CC_EQ => Self::Eq,
            ArmCC::ARM_CC_NE => Self::Ne,
            ArmCC::ARM_CC_HS => Self::Hs,
            ArmCC::ARM_CC_LO => Self::Lo,
            ArmCC::ARM_CC_MI => Self::Mi,
            ArmCC::ARM_CC_PL => Self::Pl,
            ArmCC::ARM_CC_VS => Self::Vs,
            ArmCC::ARM_CC_VC => Self::Vc,
            ArmCC::ARM_CC_HI => Self::Hi,
            ArmCC::ARM_CC_LS => Self::Ls,
            ArmCC::ARM_CC_GE => Self::Ge,
            ArmCC::ARM_CC_LT => Self::Lt,
            ArmCC::ARM_CC_GT => Self::Gt,
            ArmCC::ARM_CC_LE => Self::Le,
            ArmCC::ARM_CC_AL | ArmCC::ARM_CC_INVALID => Self::Al,
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

pub(crate) struct Instruction {
    pub(crate) address: u32,
    pub(crate) size: u32,
    /// The mnemonic without condition, `s`, width or data type.
    pub(crate) name: String,
    pub(crate) condition: Condition,
    pub(crate) text: String,
    /// Where a direct branch goes.
    pub(crate) destination: Option<u32>,
}

pub(crate) struct Decoder {
    arm: Capstone,
    thumb: Capstone,
}

impl Decoder {
    pub(crate) fn new(target: Target) -> Result<Self, Error> {
        let extras = [
            target.architecture.is_m_profile().then_some(ArchExtraMode::MClass),
            // The Cortex-M7 has ARMv8's floating-point instructions.
            (target.features.contains(Features::FP_ARMV8)
                || target.architecture.includes(Architecture::V8r)
                || target.architecture.includes(Architecture::V8mBase))
            .then_some(ArchExtraMode::V8),
        ];
        let build = |mode| {
            let builder = Capstone::new().arm().mode(mode).extra_mode(extras.into_iter().flatten());
            builder.detail(true).build().map_err(Error::engine)
        };
        Ok(Self { arm: build(ArchMode::Arm)?, thumb: build(ArchMode::Thumb)? })
    }

    /// Decodes `bytes` up to the first that are no instruction.
    pub(crate) fn decode(
        &self,
        bytes: &[u8],
        address: u32,
        encoding: Encoding,
    ) -> Result<Vec<Instruction>, Error> {
        let capstone = match encoding {
            Encoding::Arm => &self.arm,
            Encoding::Thumb => &self.thumb,
            Encoding::Data => return Ok(Vec::new()),
        };
        let decoded = capstone.disasm_all(bytes, address.into()).map_err(Error::engine)?;
        decoded.iter().map(|insn| describe(capstone, insn)).collect()
    }
}

/// The first instruction of `bytes` as assembly, though the target may lack it.
pub(crate) fn name_instruction(
    bytes: &[u8],
    address: u32,
    set: InstructionSet,
    target: Target,
) -> String {
    let encoding = match set {
        InstructionSet::Arm => Encoding::Arm,
        InstructionSet::Thumb => Encoding::Thumb,
    };
    let byte = |index| bytes.get(index).copied().unwrap_or_default();
    let word = [0, 1, 2, 3].map(byte);
    let decode = |target| {
        let decoded = Decoder::new(target).ok()?.decode(&word, address, encoding).ok()?;
        Some(decoded.into_iter().next()?.text)
    };
    [target, Target::ARMV8A, Target::ARMV7A].into_iter().find_map(decode).unwrap_or_else(|| {
        let bits = u32::from_le_bytes(word);
        match encoding {
            // A 32-bit Thumb instruction starts with 0b11101 or more.
            Encoding::Thumb if byte(1) >> 3 < 0b11101 => format!(".inst.n {:#06x}", bits as u16),
            Encoding::Thumb => format!(".inst.w {:#010x}", bits.rotate_left(16)),
            Encoding::Arm | Encoding::Data => format!(".inst {bits:#010x}"),
        }
    })
}

fn describe(capstone: &Capstone, insn: &Insn<'_>) -> Result<Instruction, Error> {
    let detail = capstone.insn_detail(insn).map_err(Error::engine)?;
    let arch = detail.arch_detail();
    let arm = arch.arm().ok_or_else(|| Error::Engine("Capstone did not decode ARM".into()))?;
    let relative = InsnGroupId(InsnGroupType::CS_GRP_BRANCH_RELATIVE as u8);
    let destination = match arm.operands().last().map(|operand| operand.op_type) {
        Some(ArmOperandType::Imm(to)) if detail.groups().contains(&relative) => Some(to as u32),
        _ => None,
    };
    let text = [insn.mnemonic(), insn.op_str()].map(Option::unwrap_or_default).join(" ");
    Ok(Instruction {
        address: insn.address() as u32,
        size: insn.len() as u32,
        name: capstone.insn_name(insn.id()).unwrap_or_default(),
        condition: Condition::from_capstone(arm.cc()),
        text: text.trim_end().into(),
        destination,
    })
}
