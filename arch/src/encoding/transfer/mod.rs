//! What a load or store transfers, so that it can be checked and carried out from outside.

mod core;
mod float;
mod mve;

use super::{Encoding, Instruction, bit, field};
use crate::S0;

/// Some bytes of the registers, which are [numbered as words](S0) and taken as little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The first.
    pub offset: usize,
    /// How many.
    pub size: usize,
}

impl Slot {
    /// MVE's predicate register, in the word after d31.
    pub const P0: Self = Self::word(S0 + 64);
    /// In the word after that.
    pub const FPSCR: Self = Self::word(S0 + 65);

    /// The register with this number.
    pub const fn word(number: usize) -> Self {
        Self { offset: 4 * number, size: 4 }
    }

    fn core(number: u32) -> Self {
        Self::word(number as usize)
    }

    /// A lane of `size` bytes, counted from the start of a double.
    fn lane(double: u32, index: u32, size: u32) -> Self {
        Self { offset: 4 * S0 + ((8 * double + index * size) % 256) as usize, size: size as usize }
    }
}

/// One access to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    /// Where it is.
    pub address: u32,
    /// Its size in bytes, which is at most that of its slot.
    pub size: u32,
    /// What it fills or stores.
    pub slot: Slot,
}

/// The part that an instruction has in an exclusive access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exclusive {
    /// It starts one.
    Load,
    /// It ends one, and says here whether it failed.
    Store(Slot),
}

/// All that one instruction transfers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transfers {
    /// Whether it loads or stores.
    pub is_load: bool,
    /// Whether a load extends the sign to fill a slot.
    pub is_signed: bool,
    /// Whether MVE's predicate chooses among the elements, by the first byte of each slot.
    pub is_predicated: bool,
    /// In the order in which they are made.
    pub elements: Vec<Element>,
    /// The new values of the registers that held the addresses.
    pub writeback: Vec<(Slot, u32)>,
    /// Its part in an exclusive access.
    pub exclusive: Option<Exclusive>,
}

impl Transfers {
    /// Elements that follow one another in memory.
    fn row(is_load: bool, start: u32, size: u32, slots: impl IntoIterator<Item = Slot>) -> Self {
        let element =
            |(index, slot)| Element { address: start.wrapping_add(index * size), size, slot };
        Self { is_load, elements: (0..).zip(slots).map(element).collect(), ..Self::default() }
    }

    fn signed(self, is_signed: bool) -> Self {
        Self { is_signed, ..self }
    }

    fn writing_back(mut self, applies: bool, register: u32, value: u32) -> Self {
        self.writeback.extend(applies.then_some((Slot::core(register), value)));
        self
    }
}

/// An instruction's bits, and the registers that it finds.
#[derive(Clone, Copy)]
struct Operands<'a> {
    bits: u32,
    registers: &'a [u32],
}

/// How a base register and an offset give an address.
#[derive(Clone, Copy)]
struct Indexing {
    is_before: bool,
    adds: bool,
    writes_back: bool,
}

impl Indexing {
    const OFFSET: Self = Self { is_before: true, adds: true, writes_back: false };
}

impl Operands<'_> {
    fn field(self, lowest: u32, width: u32) -> u32 {
        field(self.bits, lowest, width)
    }

    fn bit(self, position: u32) -> bool {
        bit(self.bits, position)
    }

    /// The value of the core register that a field names.
    fn register(self, lowest: u32, width: u32) -> u32 {
        self.registers[self.field(lowest, width) as usize]
    }

    /// From the bits P, U and W, where most 32-bit encodings have them.
    fn indexing(self) -> Indexing {
        Indexing { is_before: self.bit(24), adds: self.bit(23), writes_back: self.bit(21) }
    }

    /// The transfers that `at` gives for the address from register `base` and an offset.
    fn indexed(
        self,
        base: u32,
        offset: u32,
        Indexing { is_before, adds, writes_back }: Indexing,
        at: impl FnOnce(u32) -> Transfers,
    ) -> Transfers {
        let old = self.registers[base as usize];
        let new = if adds { old.wrapping_add(offset) } else { old.wrapping_sub(offset) };
        at(if is_before { new } else { old }).writing_back(writes_back, base, new)
    }
}

impl Instruction {
    /// What it transfers, if it is a load or a store that does not count from pc.
    pub fn transfers(self, registers: &[u32; S0 + 64]) -> Option<Transfers> {
        let operands = |bits| Operands { bits, registers };
        match self.encoding() {
            Encoding::Arm(bits) => core::arm(operands(bits)),
            Encoding::Thumb16(bits) => core::thumb16(operands(bits)),
            Encoding::Thumb32(bits) => core::thumb32(operands(bits)),
            Encoding::Coprocessor(bits) => {
                float::transfers(operands(bits)).or_else(|| mve::transfers(operands(bits)))
            }
        }
    }
}
