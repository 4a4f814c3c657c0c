//! The AAPCS: which registers survive a call, and where arguments go.
//!
//! Results are placed by the rules for arguments. For every type that the AAPCS returns in
//! registers that gives its answer, and it lets a function of the module return any number of
//! lanes, the last ones in the space for stack arguments.

use std::ops::Range;

use super::inst::Reg;
use crate::lir::Convention;
use crate::{Fault, Options};

/// How many core registers carry arguments.
pub(super) const CORE_ARGUMENTS: u8 = 4;
/// How many D registers do.
pub(super) const FLOAT_ARGUMENTS: u8 = 8;
/// The core registers that a function must preserve, and `lr`, which it needs to return.
pub(super) const SAVED_CORE: u16 = 0x0ff0 | Reg::LR.bit();
/// The D registers that a function must preserve.
pub(super) const SAVED_FLOAT: u16 = 0xff00;
/// The alignment of `sp` at a call.
pub(super) const STACK_ALIGN: u32 = 8;

/// Where one argument goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Location {
    /// In the VFP registers that start at this S register.
    Vfp { single: u8 },
    /// Word by word in these core registers, and what is left from this offset in the stack.
    Words { core: Range<u8>, stack: u32 },
}

/// Places the arguments of one call, from left to right.
pub(super) struct Placer<'a> {
    options: &'a Options,
    convention: Convention,
    next_core: u8,
    /// A bit for each of `s0` to `s15` that is taken.
    taken_singles: u16,
    stack_bytes: u32,
}

impl<'a> Placer<'a> {
    pub(super) fn new(convention: Convention, options: &'a Options) -> Self {
        Self { options, convention, next_core: 0, taken_singles: 0, stack_bytes: 0 }
    }

    /// How much stack the arguments so far take.
    pub(super) fn stack_bytes(&self) -> u32 {
        self.stack_bytes
    }

    /// Places an argument of 1, 2 or 4 words. Vectors count as floats.
    pub(super) fn place(&mut self, words: u8, is_float: bool) -> Location {
        if is_float && self.convention == Convention::HardFloat {
            self.place_in_vfp(words)
        } else {
            self.place_in_core(words, is_float)
        }
    }

    fn place_in_vfp(&mut self, words: u8) -> Location {
        if self.options.has(Fault::AbiNoBackFill) {
            self.taken_singles = u16::MAX.unbounded_shr(self.taken_singles.leading_zeros());
        }
        let run = |single: u8| ((1 << words) - 1) << single;
        // Searching from s0 back-fills the hole that an earlier double's alignment left.
        let mut aligned = (0..2 * FLOAT_ARGUMENTS).step_by(words.into());
        if let Some(single) = aligned.find(|&single| self.taken_singles & run(single) == 0) {
            self.taken_singles |= run(single);
            return Location::Vfp { single };
        }
        // Once one float is in the stack, no later one fills a hole.
        self.taken_singles = u16::MAX;
        Location::Words { core: 0..0, stack: self.place_in_stack(words, true) }
    }

    /// Only a 128-bit vector can end up split, and only in the base standard, where the stack is
    /// still empty while a core register is free.
    fn place_in_core(&mut self, words: u8, is_float: bool) -> Location {
        let first = self.next_core.next_multiple_of(words.min(2));
        self.next_core = (first + words).min(CORE_ARGUMENTS);
        let stack = self.place_in_stack(first + words - self.next_core, is_float);
        Location::Words { core: first..self.next_core, stack }
    }

    fn place_in_stack(&mut self, words: u8, is_float: bool) -> u32 {
        let mut align = if words >= 2 { 8 } else { 4 };
        if self.options.has(Fault::AbiUnalignedI64) && !is_float {
            align = 4;
        }
        let offset = self.stack_bytes.next_multiple_of(align);
        self.stack_bytes = offset + 4 * u32::from(words);
        offset
    }
}
