//! A host-side copy of the processor's registers.
//!
//! Both banks are one array of words, so that a value in any register, pair or quad is a slice.

use std::ops::Range;

pub(crate) use foldcheck_arch::S0;
use foldcheck_arch::{ByteOrder, Location, Type};

use crate::junk::Junk;

pub(crate) const SB: usize = 9;
pub(crate) const IP: usize = 12;
pub(crate) const SP: usize = 13;
pub(crate) const LR: usize = 14;
pub(crate) const PC: usize = 15;
const WORDS: usize = S0 + 64;

/// The registers that carry arguments and results.
pub(crate) const ARGUMENT_CORE: Range<usize> = 0..4;
pub(crate) const ARGUMENT_QUADS: Range<usize> = 0..4;
/// r4 to r11 and d8 to d15, which a callee must preserve.
pub(crate) const SAVED_CORE: Range<usize> = 4..12;
pub(crate) const SAVED_QUADS: Range<usize> = 4..8;
/// d16 to d31, which it need not.
pub(crate) const HIGH_QUADS: Range<usize> = 8..16;

/// A family of registers that are numbered from 0.
#[derive(Clone, Copy)]
pub(crate) enum Bank {
    /// r0 to r14.
    Core,
    /// q0 to q15, which overlay all floating-point registers.
    Quads,
}

/// Aligned, because Unicorn accesses the quads as 64-bit integers.
#[derive(Clone)]
#[repr(align(16))]
pub(crate) struct Registers(pub(crate) [u32; WORDS]);

impl Registers {
    pub(crate) fn junk(junk: Junk) -> Self {
        let (words, _) = junk.page(0).as_chunks();
        let words = &words[..WORDS];
        Self(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    pub(crate) fn zeroed() -> Self {
        Self([0; WORDS])
    }

    pub(crate) fn double(&self, number: usize) -> u64 {
        u64::from(self.0[S0 + 2 * number]) | u64::from(self.0[S0 + 2 * number + 1]) << 32
    }

    /// The value at a location. `stack` starts at the stack pointer.
    #[inline]
    pub(crate) fn get(&self, location: Location, stack: &[u8], order: ByteOrder) -> u128 {
        let mut value = 0;
        if !location.stack().is_empty() {
            for word in stack[location.stack()].as_chunks::<4>().0.iter().rev() {
                value = value << 32 | order.read(word);
            }
        }
        let words = self.0[location.registers()].iter().rev();
        location.arrange(words.fold(value, |value, &word| value << 32 | u128::from(word)), order)
    }

    #[inline]
    pub(crate) fn set(
        &mut self,
        location: Location,
        value: u128,
        stack: &mut [u8],
        order: ByteOrder,
    ) {
        let mut value = location.arrange(value, order);
        for word in &mut self.0[location.registers()] {
            *word = value as u32;
            value >>= 32;
        }
        if !location.stack().is_empty() {
            for word in stack[location.stack()].as_chunks_mut().0 {
                *word = order.word(value as u32);
                value >>= 32;
            }
        }
    }

    /// Writes a value of type `ty`, leaving junk in the bits that the type does not define.
    pub(crate) fn send(
        &mut self,
        location: Location,
        ty: Type,
        value: u128,
        stack: &mut [u8],
        order: ByteOrder,
    ) {
        self.set(location, ty.widen(value, self.get(location, stack, order)), stack, order);
    }
}
