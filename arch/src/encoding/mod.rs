//! What the architecture says of a machine instruction, read from its bits.
//!
//! An emulator is laxer than a chip: it runs instructions that the target lacks, and accesses that
//! would fault. These tables let it check. They follow the encoding diagrams of the Arm ARM, and
//! tests hold them against LLVM's assembler.

mod alignment;
mod availability;
mod barrier;
mod interworking;
mod pattern;
mod relative;
mod requirement;
mod stack;
mod system;
mod tables;
mod transfer;

pub use alignment::{Alignment, AlignmentReason};
pub use availability::Availability;
pub use barrier::Barriers;
pub use requirement::Requirement;
pub use stack::StackEffect;
pub use system::SystemEffect;
pub use transfer::{Element, Exclusive, Slot, Transfers};

use crate::InstructionSet;
use pattern::decode;

/// One machine instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// Thumb's first halfword is the upper half, even if there is no second.
    bits: u32,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Form {
    Arm,
    Thumb16,
    Thumb32,
}

/// An instruction's bits, by the table that decodes them.
#[derive(Clone, Copy)]
enum Encoding {
    Arm(u32),
    Thumb16(u32),
    Thumb32(u32),
    /// A coprocessor, VFP or NEON instruction of either set, as ARM encodes it.
    Coprocessor(u32),
}

impl Instruction {
    /// The first instruction of a little-endian stream, or `None` if the stream ends inside it.
    #[inline]
    pub fn fetch(bytes: &[u8], set: InstructionSet) -> Option<Self> {
        let halfword =
            |at: usize| Some(u32::from(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?)));
        let first = halfword(0)?;
        Some(match set {
            InstructionSet::Arm => Self { bits: halfword(2)? << 16 | first, form: Form::Arm },
            InstructionSet::Thumb if first < 0xe800 => {
                Self { bits: first << 16, form: Form::Thumb16 }
            }
            InstructionSet::Thumb => Self { bits: first << 16 | halfword(2)?, form: Form::Thumb32 },
        })
    }

    /// The instruction set that it is of.
    pub fn set(self) -> InstructionSet {
        if self.form == Form::Arm { InstructionSet::Arm } else { InstructionSet::Thumb }
    }

    /// Its length in bytes.
    #[inline]
    pub fn size(self) -> u32 {
        match self.form {
            Form::Thumb16 => 2,
            Form::Arm | Form::Thumb32 => 4,
        }
    }

    /// The bytes of a `udf` of the same length and under the same condition, in as many of these.
    pub fn as_undefined(self) -> [u8; 4] {
        u32::to_le_bytes(match self.form {
            Form::Arm => (self.bits >> 28).min(0xe) << 28 | 0x07f0_00f0,
            Form::Thumb16 => 0xde00,
            // Linux takes the one with an immediate of 0 for a debugger's breakpoint.
            Form::Thumb32 => 0xa001_f7f0,
        })
    }

    /// How many core registers it transfers, if it is an `ldm`, `stm`, `push` or `pop`; or else 0.
    pub fn listed_registers(self) -> u32 {
        let list = match self.encoding() {
            Encoding::Arm(bits) => decode!(bits, {
                "cccc 100x" => field(bits, 0, 16),
                _ => 0,
            }),
            Encoding::Thumb16(bits) => decode!(bits, {
                "1011 x10x" => field(bits, 16, 9),
                "1100" => field(bits, 16, 8),
                _ => 0,
            }),
            Encoding::Thumb32(bits) => decode!(bits, {
                "1110 1000 10xx" | "1110 1001 00xx" => field(bits, 0, 16),
                _ => 0,
            }),
            Encoding::Coprocessor(_) => 0,
        };
        list.count_ones()
    }

    /// Whether it is a stage of MVE's `vld2`, `vld4`, `vst2` or `vst4`.
    pub fn is_interleaving_stage(self) -> bool {
        self.form == Form::Thumb32
            && decode!(self.bits, {
                "1111 1100 1xxx xxxx xxx1 111x xxx0 000x" => true,
                _ => false,
            })
    }

    /// Whether it is `strex` or `stlex`, of any size.
    pub fn is_exclusive_store(self) -> bool {
        match self.encoding() {
            Encoding::Arm(bits) => decode!(bits, {
                "cccc 0001 1xx0 xxxx xxxx 111x 1001" => true,
                _ => false,
            }),
            Encoding::Thumb32(bits) => decode!(bits, {
                "1110 1000 0100" | "1110 1000 1100 xxxx xxxx xxxx x1xx" => true,
                _ => false,
            }),
            Encoding::Thumb16(_) | Encoding::Coprocessor(_) => false,
        }
    }

    #[inline]
    fn encoding(self) -> Encoding {
        let (bits, operands) = (self.bits, self.bits & 0x00ff_ffff);
        match self.form {
            Form::Arm => decode!(bits, {
                "xxxx 110x" | "xxxx 1110" | "1111 001x" | "1111 0100 xxx0" => {
                    Encoding::Coprocessor(bits)
                },
                _ => Encoding::Arm(bits),
            }),
            Form::Thumb16 => Encoding::Thumb16(bits),
            Form::Thumb32 => decode!(bits, {
                "111x 1111" => {
                    Encoding::Coprocessor(0xf200_0000 | field(bits, 28, 1) << 24 | operands)
                },
                "111x 11xx" => Encoding::Coprocessor(bits),
                "1111 1001 xxx0" => Encoding::Coprocessor(0xf400_0000 | operands),
                _ => Encoding::Thumb32(bits),
            }),
        }
    }
}

/// The `width` bits from bit `lowest` up.
#[inline]
fn field(bits: u32, lowest: u32, width: u32) -> u32 {
    bits >> lowest & ((1 << width) - 1)
}

#[inline]
fn bit(bits: u32, position: u32) -> bool {
    field(bits, position, 1) == 1
}
