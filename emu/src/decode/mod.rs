//! Capstone, reduced to what the disassembler and the profile need.
//!
//! It knows nothing later than ARMv8.0, and reads `csel` and `lsll` as `orrs`. So it gets a `nop` in
//! place of each later instruction, whose text comes from [LLVM](llvm_mc), or else is an `.inst`.

mod form;
mod llvm_mc;

use std::fmt;
use std::ops::Range;

use capstone::arch::arm::{ArchExtraMode, ArchMode, ArmCC, ArmOperandType};
use capstone::prelude::*;
use capstone::{Insn, InsnGroupType};
use foldcheck_arch::{
    self as arch, Architecture, Availability, Cpu, Features, InstructionSet, Target,
};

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
    target: Target,
    /// What Capstone knows, if the target may have more.
    known: Option<Availability>,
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
        let known = match target.architecture {
            Architecture::V81m => {
                Some(Cpu { features: Cpu::CORTEX_M7.features, ..Cpu::CORTEX_M33 })
            }
            Architecture::V8a | Architecture::V8r => Some(Cpu::CORTEX_A53),
            _ => None,
        };
        let known = known.map(|cpu| {
            Availability::new(Target { is_execute_only: false, ..target.with_cpu(cpu) })
        });
        Ok(Self { arm: build(ArchMode::Arm)?, thumb: build(ArchMode::Thumb)?, target, known })
    }

    /// Decodes `bytes` up to the first that are no instruction.
    pub(crate) fn decode(
        &self,
        bytes: &[u8],
        address: u32,
        encoding: Encoding,
    ) -> Result<Vec<Instruction>, Error> {
        self.decode_all([(bytes, address)], encoding)
    }

    /// The same for several stretches of code, each with its address. LLVM is asked only once.
    pub(crate) fn decode_all<'a>(
        &self,
        stretches: impl IntoIterator<Item = (&'a [u8], u32)>,
        encoding: Encoding,
    ) -> Result<Vec<Instruction>, Error> {
        let (capstone, set, nop) = match encoding {
            Encoding::Arm => (&self.arm, InstructionSet::Arm, 0xe320_f000_u32),
            Encoding::Thumb => (&self.thumb, InstructionSet::Thumb, 0x8000_f3af),
            Encoding::Data => return Ok(Vec::new()),
        };
        let (mut decoded, mut encodings, mut later_ones) = (Vec::new(), Vec::new(), Vec::new());
        for (bytes, address) in stretches {
            let later = self.later_instructions(capstone, bytes, set);
            let mut masked = bytes.to_vec();
            later
                .iter()
                .for_each(|range| masked[range.clone()].copy_from_slice(&nop.to_le_bytes()));
            for insn in capstone.disasm_all(&masked, address.into()).map_err(Error::engine)?.iter()
            {
                let start = (insn.address() as u32 - address) as usize;
                if later.binary_search_by_key(&start, |it| it.start).is_ok() {
                    later_ones.push(decoded.len());
                }
                encodings.push(&bytes[start..start + insn.len()]);
                decoded.push(describe(capstone, insn)?);
            }
        }
        if later_ones.is_empty() {
            return Ok(decoded);
        }
        let texts = llvm_mc::disassemble(&encodings, set, self.target).unwrap_or_default();
        let mut predicated = 0;
        for index in later_ones {
            let text = texts.get(index).cloned().flatten();
            decoded[index].rewrite(text.unwrap_or_else(|| directive(encodings[index], set)));
            predicated = decoded[index].drop_predicate(predicated);
        }
        Ok(decoded)
    }

    /// Where Capstone would be wrong, or would stop.
    fn later_instructions(
        &self,
        capstone: &Capstone,
        bytes: &[u8],
        set: InstructionSet,
    ) -> Vec<Range<usize>> {
        let (mut later, mut start) = (Vec::new(), 0);
        while let Some(known) = &self.known
            && let Some(instruction) = arch::Instruction::fetch(&bytes[start..], set)
        {
            let range = start..start + instruction.size() as usize;
            start = range.end;
            let is_unknown =
                || capstone.disasm_count(&bytes[range.clone()], 0, 1).is_ok_and(|it| it.is_empty());
            let signs = matches!(
                instruction.system_effect(),
                Some(arch::SystemEffect::Sign { .. } | arch::SystemEffect::Authenticate { .. })
            );
            if range.len() == 4 && (known.missing(instruction).is_some() || signs || is_unknown()) {
                later.push(range);
            }
        }
        later
    }
}

impl Instruction {
    /// Makes it the instruction with this text. It keeps the condition of its IT block.
    fn rewrite(&mut self, text: String) {
        let mnemonic = text.trim_start_matches('.').split([' ', '.']).next().unwrap_or_default();
        self.name = mnemonic
            .strip_suffix(&self.condition.to_string())
            .filter(|_| self.condition != Condition::Al)
            .unwrap_or(mnemonic)
            .to_owned();
        if matches!(&*self.name, "le" | "letp" | "wls" | "wlstp") {
            let offset = text.rsplit_once('#').and_then(|(_, offset)| offset.parse().ok());
            self.destination = offset.map(|offset| (self.address + 4).wrapping_add_signed(offset));
        }
        self.text = text;
    }

    /// Takes the letters of a VPT block off its name. It is given how many instructions of such a
    /// block are left, and gives that for the next one.
    fn drop_predicate(&mut self, left: usize) -> usize {
        if let Some(opener) = ["vpt", "vpst"].into_iter().find(|it| self.name.starts_with(it)) {
            return 1 + self.name.split_off(opener.len()).len();
        }
        if left > 0 {
            self.name.pop();
        }
        left.saturating_sub(1)
    }
}

/// The first instruction of `bytes` as a number.
fn directive(bytes: &[u8], set: InstructionSet) -> String {
    let bits =
        u32::from_le_bytes([0, 1, 2, 3].map(|index| bytes.get(index).copied().unwrap_or_default()));
    match set {
        // A 32-bit Thumb instruction starts with 0b11101 or more.
        InstructionSet::Thumb if (bits as u16) >> 11 < 0b11101 => {
            format!(".inst.n {:#06x}", bits as u16)
        }
        InstructionSet::Thumb => format!(".inst.w {:#010x}", bits.rotate_left(16)),
        InstructionSet::Arm => format!(".inst {bits:#010x}"),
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
    // The first is the latest of its profile.
    let latest = target.with_cpu(if target.architecture.is_m_profile() {
        Cpu::CORTEX_M55
    } else {
        Cpu::CORTEX_A510
    });
    let mut texts = [latest, target, Target::ARMV8A, Target::ARMV7A].into_iter().filter_map(decode);
    texts.find(|text| !text.starts_with('.')).unwrap_or_else(|| directive(&word, set))
}

/// Capstone has older names for some instructions, and one name for `mov` and `movw`.
fn usual_name(name: String, text: &str) -> String {
    let is_old = name.starts_with(['f', 'h']);
    let usual = ["movw", "addw", "subw", "rrx"]
        .iter()
        .chain(["vmov", "vmrs", "nop"].iter().filter(|_| is_old));
    usual.into_iter().find(|it| text.starts_with(**it)).map_or(name, |&it| it.to_owned())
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
        name: usual_name(capstone.insn_name(insn.id()).unwrap_or_default(), &text),
        condition: Condition::from_capstone(arm.cc()),
        text: text.trim_end().into(),
        destination,
    })
}
