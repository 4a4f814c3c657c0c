//! The registers of the stopped guest, as Linux keeps them in a signal's frame.

use std::ops::Range;

use foldcheck_arch::{ByteOrder, Features, InstructionSet, S0, Slot, Target};

use super::monitor::PREDICATE;
use crate::engine::guest::{CPSR_BIG_ENDIAN, CPSR_IT_STATE, CPSR_THUMB, FPSCR_MODES};
use crate::engine::{Processor, Ram};
use crate::registers::{Bank, PC, Registers, SP};

/// Offsets into `struct rt_sigframe`.
const ADDRESS: u32 = 12;
const CORE: u32 = 160;
const CPSR: u32 = CORE + 64;
const DOUBLES: u32 = 368;
const FPSCR: u32 = DOUBLES + 256;
pub(super) const FRAME_BYTES: u32 = FPSCR + 4;

/// N, Z, C, V, Q and GE.
const CPSR_FLAGS: u32 = 0xf80f_0000;
/// MVE's LTPSIZE when no loop is tail-predicated.
const NO_TAIL_PREDICATION: u32 = 4 << 16;

#[derive(Clone)]
pub(super) struct Context {
    pub(super) registers: Registers,
    cpsr: u32,
    fpscr: u32,
    predicate: u32,
    default_modes: u32,
    /// PRIMASK, which the host keeps since the guest is not privileged.
    pub(super) masks_interrupts: bool,
    /// Whether the host wants to be asked about each page again.
    pub(super) has_closed_pages: bool,
    target: Target,
}

/// The signal that stopped the guest.
#[derive(Clone, Copy)]
pub(super) struct Signal {
    pub(super) number: u32,
    pub(super) address: u32,
}

impl Context {
    pub(super) fn new(target: Target) -> Self {
        let default_modes =
            if target.architecture.is_m_profile() { NO_TAIL_PREDICATION } else { 0 };
        Self {
            registers: Registers::zeroed(),
            cpsr: if target.byte_order == ByteOrder::Big { CPSR_BIG_ENDIAN } else { 0 },
            fpscr: default_modes,
            predicate: 0,
            default_modes,
            masks_interrupts: false,
            has_closed_pages: true,
            target,
        }
    }

    /// Where in a frame each register is.
    fn places(order: ByteOrder) -> impl Iterator<Item = u32> {
        let swapped = u32::from(order == ByteOrder::Big);
        let singles = (0..64).map(move |number| DOUBLES + 4 * (number ^ swapped));
        (0..16).map(|number| CORE + 4 * number).chain(singles)
    }

    pub(super) fn load(&mut self, ram: &Ram, frame: u32) -> Signal {
        for (word, place) in self.registers.0.iter_mut().zip(Self::places(ram.order)) {
            *word = ram.word(frame + place);
        }
        [self.cpsr, self.fpscr, self.predicate] =
            [frame + CPSR, frame + FPSCR, PREDICATE].map(|address| ram.word(address));
        Signal { number: ram.word(frame), address: ram.word(frame + ADDRESS) }
    }

    pub(super) fn store(&self, ram: &mut Ram, frame: u32) {
        for (&word, place) in self.registers.0.iter().zip(Self::places(ram.order)) {
            ram.write_word(frame + place, word);
        }
        ram.write_word(frame + CPSR, self.cpsr);
        ram.write_word(frame + FPSCR, self.fpscr);
        ram.write_word(PREDICATE, self.predicate);
    }

    pub(super) fn pc(&self) -> u32 {
        self.registers.0[PC]
    }

    /// Goes to an address whose bit 0 selects Thumb.
    pub(super) fn jump(&mut self, address: u32) {
        self.registers.0[PC] = address & !1;
        self.cpsr = self.cpsr & !(CPSR_THUMB | CPSR_IT_STATE) | ((address & 1) * CPSR_THUMB);
    }

    /// Goes past an instruction that the host has carried out.
    pub(super) fn skip(&mut self, size: u32) {
        self.registers.0[PC] += size;
        let it = self.cpsr >> 25 & 3 | self.cpsr >> 8 & 0xfc;
        let it = if it & 7 == 0 { 0 } else { it & 0xe0 | it << 1 & 0x1f };
        self.cpsr = self.cpsr & !CPSR_IT_STATE | (it & 3) << 25 | (it & 0xfc) << 8;
    }

    fn word_of(&mut self, slot: Slot) -> &mut u32 {
        match slot {
            Slot::P0 => &mut self.predicate,
            Slot::FPSCR => &mut self.fpscr,
            _ => &mut self.registers.0[slot.offset / 4],
        }
    }

    pub(super) fn get(&mut self, slot: Slot) -> u64 {
        match slot.size {
            8 => self.registers.double((slot.offset / 4 - S0) / 2),
            _ => u64::from(*self.word_of(slot) >> (8 * (slot.offset % 4))),
        }
    }

    pub(super) fn set(&mut self, slot: Slot, value: u64) {
        if slot.size == 8 {
            self.registers.0[slot.offset / 4 + 1] = (value >> 32) as u32;
        }
        let shift = 8 * (slot.offset % 4);
        let (word, mask) = (self.word_of(slot), u32::MAX >> (32 - 8 * slot.size.min(4)) << shift);
        *word = *word & !mask | (value as u32) << shift & mask;
    }

    /// The words of those registers that the target has.
    fn words(&self, bank: Bank, numbers: Range<usize>) -> Range<usize> {
        let quads = match self.target {
            target if target.features.contains(Features::D32) => 16,
            target if target.has_float_registers() => 8,
            _ => 0,
        };
        match bank {
            Bank::Core => numbers,
            Bank::Quads => S0 + 4 * numbers.start.min(quads)..S0 + 4 * numbers.end.min(quads),
        }
    }
}

impl Processor for Context {
    fn read(&self, into: &mut Registers, bank: Bank, numbers: Range<usize>) {
        let words = self.words(bank, numbers);
        into.0[words.clone()].copy_from_slice(&self.registers.0[words]);
    }

    fn write(&mut self, from: &Registers, bank: Bank, numbers: Range<usize>) {
        let words = self.words(bank, numbers);
        self.registers.0[words.clone()].copy_from_slice(&from.0[words]);
    }

    fn scramble_flags(&mut self, junk: u32, with_vfp: bool) {
        self.cpsr = self.cpsr & !CPSR_FLAGS | junk & CPSR_FLAGS;
        if with_vfp {
            (self.fpscr, self.predicate) = (junk << 28 | self.default_modes, junk >> 4 & 0xffff);
        }
    }

    fn unmask_interrupts(&mut self) {
        self.masks_interrupts = false;
    }

    fn close_pages(&mut self) {
        self.has_closed_pages = true;
    }

    fn float_modes(&self) -> u32 {
        (self.fpscr ^ self.default_modes) & FPSCR_MODES
    }

    fn has_fpu(&self) -> bool {
        self.target.has_float_registers()
    }

    fn stack_pointer(&self) -> u32 {
        self.registers.0[SP]
    }

    fn instruction_set(&self) -> InstructionSet {
        if self.cpsr & CPSR_THUMB == 0 { InstructionSet::Arm } else { InstructionSet::Thumb }
    }
}
