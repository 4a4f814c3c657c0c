//! The bit fields that relocations patch: how to read an addend from each and write a value to it.
//!
//! An instruction is handled as one little-endian integer, so a 32-bit Thumb instruction has its
//! first halfword in the low bits.

use foldcheck_arch::ByteOrder;
use object::elf;

use crate::elf::Encoding;

/// `R_ARM_THM_ALU_ABS_G0_NC` to `R_ARM_THM_ALU_ABS_G3`, which `object` does not name.
const THM_ALU_ABS: std::ops::RangeInclusive<u32> = 132..=135;

/// What a relocation computes. In the ABI's terms, S is the symbol, A the addend, P the place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Formula {
    /// S + A
    Absolute,
    /// S + A - P
    Relative,
    /// S + A - P, perhaps by way of a stub
    Branch,
    /// GOT(S) + A - P
    GotEntryRelative,
    /// GOT(S) + A - GOT
    GotEntryOffset,
    /// S + A - GOT
    FromGot,
    /// GOT + A - P
    GotRelative,
    /// S + A - B(S), and S + A - tp: there is one thread, and one static base.
    FromStaticBase,
    /// GOT(S - tp) + A - P
    OffsetEntryRelative,
    /// The same for a module's number and an offset, which `__tls_get_addr` takes.
    IndexRelative { has_offset: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Word,
    /// The low 31 bits of a word.
    Prel31,
    /// The immediate of `movw` or, if `high`, of `movt`.
    ArmMove {
        high: bool,
    },
    ThumbMove {
        high: bool,
    },
    /// One byte of the value, in a 16-bit `movs` or `adds`.
    ThumbByte {
        index: u32,
    },
    /// `b`, `bl` or `blx`.
    ArmBranch,
    /// `b.w`, `bl` or `blx`.
    ThumbBranch,
    /// `b<cond>.w`.
    ThumbConditional,
    /// A 16-bit `b` (11 bits) or `b<cond>` (8 bits).
    ThumbShort {
        bits: u32,
    },
}

/// What the relocation type `kind` means, if it is known.
pub(crate) fn describe(kind: u32) -> Option<(Formula, Field)> {
    use {Field::*, Formula::*};
    Some(match kind {
        elf::R_ARM_ABS32 | elf::R_ARM_TARGET1 => (Absolute, Word),
        elf::R_ARM_REL32 => (Relative, Word),
        elf::R_ARM_PREL31 => (Relative, Prel31),
        elf::R_ARM_GOT_PREL => (GotEntryRelative, Word),
        elf::R_ARM_GOT32 => (GotEntryOffset, Word),
        elf::R_ARM_GOTOFF => (FromGot, Word),
        elf::R_ARM_GOTPC => (GotRelative, Word),
        elf::R_ARM_SBREL32 | elf::R_ARM_TLS_LE32 | elf::R_ARM_TLS_LDO32 => (FromStaticBase, Word),
        elf::R_ARM_MOVW_BREL_NC => (FromStaticBase, ArmMove { high: false }),
        elf::R_ARM_MOVT_BREL => (FromStaticBase, ArmMove { high: true }),
        elf::R_ARM_THM_MOVW_BREL_NC => (FromStaticBase, ThumbMove { high: false }),
        elf::R_ARM_THM_MOVT_BREL => (FromStaticBase, ThumbMove { high: true }),
        elf::R_ARM_TLS_IE32 => (OffsetEntryRelative, Word),
        elf::R_ARM_TLS_GD32 => (IndexRelative { has_offset: true }, Word),
        elf::R_ARM_TLS_LDM32 => (IndexRelative { has_offset: false }, Word),
        elf::R_ARM_MOVW_ABS_NC => (Absolute, ArmMove { high: false }),
        elf::R_ARM_MOVT_ABS => (Absolute, ArmMove { high: true }),
        elf::R_ARM_MOVW_PREL_NC => (Relative, ArmMove { high: false }),
        elf::R_ARM_MOVT_PREL => (Relative, ArmMove { high: true }),
        elf::R_ARM_THM_MOVW_ABS_NC => (Absolute, ThumbMove { high: false }),
        elf::R_ARM_THM_MOVT_ABS => (Absolute, ThumbMove { high: true }),
        elf::R_ARM_THM_MOVW_PREL_NC => (Relative, ThumbMove { high: false }),
        elf::R_ARM_THM_MOVT_PREL => (Relative, ThumbMove { high: true }),
        elf::R_ARM_CALL | elf::R_ARM_JUMP24 | elf::R_ARM_PC24 | elf::R_ARM_PLT32 => {
            (Branch, ArmBranch)
        }
        // `object` has the old names of R_ARM_THM_CALL, R_ARM_THM_JUMP11 and R_ARM_THM_JUMP8.
        elf::R_ARM_THM_PC22 | elf::R_ARM_THM_JUMP24 => (Branch, ThumbBranch),
        elf::R_ARM_THM_JUMP19 => (Branch, ThumbConditional),
        elf::R_ARM_THM_PC11 => (Branch, ThumbShort { bits: 11 }),
        elf::R_ARM_THM_PC9 => (Branch, ThumbShort { bits: 8 }),
        _ if THM_ALU_ABS.contains(&kind) => {
            (Absolute, ThumbByte { index: kind - THM_ALU_ABS.start() })
        }
        _ => return None,
    })
}

/// `width` bits of a value, from bit `value` up, that an instruction holds from bit `field` up.
struct Part {
    value: u32,
    field: u32,
    width: u32,
}

const fn part(value: u32, field: u32, width: u32) -> Part {
    Part { value, field, width }
}

const ARM_MOVE: &[Part] = &[part(0, 0, 12), part(12, 16, 4)];
const THUMB_MOVE: &[Part] = &[part(0, 16, 8), part(8, 28, 3), part(11, 10, 1), part(12, 0, 4)];
const THUMB_BRANCH: &[Part] =
    &[part(1, 16, 11), part(12, 0, 10), part(22, 27, 1), part(23, 29, 1), part(24, 10, 1)];
const THUMB_CONDITIONAL: &[Part] =
    &[part(1, 16, 11), part(12, 0, 6), part(18, 29, 1), part(19, 27, 1), part(20, 10, 1)];

const ARM_BL: u32 = 0xeb00_0000;
const THUMB_LINK: u32 = 1 << 30;
const THUMB_NO_EXCHANGE: u32 = 1 << 28;

impl Field {
    /// The size in bytes.
    pub(crate) fn size(self) -> usize {
        match self {
            Self::ThumbByte { .. } | Self::ThumbShort { .. } => 2,
            _ => 4,
        }
    }

    /// For a branch: its instruction set.
    pub(crate) fn encoding(self) -> Encoding {
        if self == Self::ArmBranch { Encoding::Arm } else { Encoding::Thumb }
    }

    /// For a branch: how far ahead of it the program counter is.
    pub(crate) fn pc_bias(self) -> i32 {
        if self == Self::ArmBranch { 8 } else { 4 }
    }

    /// The bits of the field that starts `bytes`, if all of it is there.
    pub(crate) fn load(self, bytes: &[u8], data: ByteOrder) -> Option<u32> {
        Some(self.order(data).read(bytes.get(..self.size())?) as u32)
    }

    /// Its byte order in an object whose data has this one.
    pub(crate) fn order(self, data: ByteOrder) -> ByteOrder {
        if matches!(self, Self::Word | Self::Prel31) { data } else { ByteOrder::Little }
    }

    pub(crate) fn addend(self, bits: u32) -> i32 {
        match self {
            Self::Word => bits as i32,
            Self::Prel31 => sign_extend(bits, 31),
            Self::ArmMove { .. } => sign_extend(gather(bits, ARM_MOVE), 16),
            Self::ThumbMove { .. } => sign_extend(gather(bits, THUMB_MOVE), 16),
            Self::ThumbByte { .. } => (bits & 0xff) as i32,
            Self::ArmBranch => sign_extend(bits << 2, 26),
            Self::ThumbBranch => sign_extend(toggle_j_bits(gather(bits, THUMB_BRANCH)), 25),
            Self::ThumbConditional => sign_extend(gather(bits, THUMB_CONDITIONAL), 21),
            Self::ThumbShort { bits: width } => sign_extend(bits << 1, width + 1),
        }
    }

    /// Puts `value` into the field, unless it does not fit.
    ///
    /// A `blx` becomes a `bl`: the linker changes instruction sets only in stubs.
    pub(crate) fn patch(self, bits: u32, value: u32) -> Option<u32> {
        let half = |high| if high { value >> 16 } else { value };
        let patched = match self {
            Self::Word => return Some(value),
            Self::ArmMove { high } => return Some(scatter(half(high), bits, ARM_MOVE)),
            Self::ThumbMove { high } => return Some(scatter(half(high), bits, THUMB_MOVE)),
            Self::ThumbByte { index } => {
                return Some(scatter(value, bits, &[part(8 * index, 0, 8)]));
            }
            Self::Prel31 => scatter(value, bits, &[part(0, 0, 31)]),
            Self::ArmBranch => {
                let is_blx = bits >> 28 == 0xf;
                scatter(value, if is_blx { ARM_BL } else { bits }, &[part(2, 0, 24)])
            }
            Self::ThumbBranch => {
                let bits = if bits & THUMB_LINK != 0 { bits | THUMB_NO_EXCHANGE } else { bits };
                scatter(toggle_j_bits(value), bits, THUMB_BRANCH)
            }
            Self::ThumbConditional => scatter(value, bits, THUMB_CONDITIONAL),
            Self::ThumbShort { bits: width } => scatter(value, bits, &[part(1, 0, width)]),
        };
        (self.addend(patched) == value as i32).then_some(patched)
    }
}

/// Bits 22 and 23 of a Thumb branch's offset are stored inverted if the offset is positive.
fn toggle_j_bits(offset: u32) -> u32 {
    if offset >> 24 & 1 == 0 { offset ^ 0b11 << 22 } else { offset }
}

fn gather(bits: u32, parts: &[Part]) -> u32 {
    parts.iter().fold(0, |value, p| value | (bits >> p.field & ones(p.width)) << p.value)
}

fn scatter(value: u32, bits: u32, parts: &[Part]) -> u32 {
    parts.iter().fold(bits, |bits, p| {
        bits & !(ones(p.width) << p.field) | (value >> p.value & ones(p.width)) << p.field
    })
}

fn ones(width: u32) -> u32 {
    (1 << width) - 1
}

fn sign_extend(value: u32, width: u32) -> i32 {
    (value << (32 - width)) as i32 >> (32 - width)
}
