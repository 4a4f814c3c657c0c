//! The state of the paused guest.

use std::ops::Range;

use foldcheck_arch::InstructionSet;

use super::Ram;
use crate::registers::{Bank, Registers};

pub(super) const CPSR_THUMB: u32 = 1 << 5;
pub(super) const CPSR_BIG_ENDIAN: u32 = 1 << 9;
pub(super) const CPSR_IT_STATE: u32 = 0x0600_fc00;
/// The rounding, flushing, NaN, half-precision, vector and tail-predication modes, and the trap enables.
pub(super) const FPSCR_MODES: u32 = 0x07ff_9f00;

/// Its memory and its registers.
pub(crate) struct Guest<P: ?Sized = dyn Processor> {
    pub(crate) ram: Ram,
    pub(crate) cpu: P,
}

pub(crate) trait Processor {
    /// Copies the registers of `bank` with these numbers from the processor, if it has them.
    fn read(&self, into: &mut Registers, bank: Bank, numbers: Range<usize>);

    /// The reverse of [`Self::read`].
    fn write(&mut self, from: &Registers, bank: Bank, numbers: Range<usize>);

    /// Sets the condition flags from `junk`. The FPU, if included, also gets its default modes.
    fn scramble_flags(&mut self, junk: u32, with_vfp: bool);

    /// An earlier input may have left a Cortex-M's interrupts masked.
    fn unmask_interrupts(&mut self);

    /// Makes the guest ask for each page again.
    fn close_pages(&mut self);

    /// The bits of FPSCR that differ from the default modes.
    fn float_modes(&self) -> u32;

    fn has_fpu(&self) -> bool;

    fn stack_pointer(&self) -> u32;

    fn instruction_set(&self) -> InstructionSet;
}
