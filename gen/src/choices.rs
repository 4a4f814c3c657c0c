//! Turns bytes into decisions.
//!
//! The bytes are cut into records, one for the program's style and one for each statement. A
//! statement that needs more decisions than its record has goes on with a stream seeded by that
//! record, and never reads the next. So a changed byte changes one statement, and leaves the
//! others as they were.

use arbitrary::Unstructured;
use foldcheck_ir::Rng;

use crate::config::scaled;

/// The size of a record.
pub(crate) const RECORD_BYTES: usize = 48;

pub(crate) struct Choices<'a> {
    rest: &'a [u8],
    current: Record<'a>,
    /// While it is set, it seeds each next record, and no bytes are taken.
    supply: Option<Rng>,
}

#[derive(Clone)]
pub(crate) struct Record<'a> {
    bytes: &'a [u8],
    overflow: Rng,
}

impl<'a> Record<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        // Only the last bytes seed the overflow, so that a change to the others stays small.
        let seed = bytes.iter().rev().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        Self { bytes, overflow: Rng::new(seed) }
    }
}

impl<'a> Choices<'a> {
    /// Takes all the bytes, and starts on the first record.
    pub(crate) fn new(bytes: &mut Unstructured<'a>) -> Self {
        let rest = bytes.bytes(bytes.len()).unwrap_or_default();
        let mut choices = Self { rest, current: Record::new(&[]), supply: None };
        choices.next_record();
        choices
    }

    /// Moves to the next record, if there is one, and gives the current one back for later.
    pub(crate) fn next_record(&mut self) -> Option<Record<'a>> {
        if let Some(supply) = &mut self.supply {
            let record = Record { bytes: &[], overflow: Rng::new(supply.bits()) };
            return Some(std::mem::replace(&mut self.current, record));
        }
        let (record, rest) = self.rest.split_at(self.rest.len().min(RECORD_BYTES));
        self.rest = rest;
        (!record.is_empty()).then(|| std::mem::replace(&mut self.current, Record::new(record)))
    }

    /// Sets where records come from in place of the bytes, and gives what was set before.
    pub(crate) fn replace_supply(&mut self, supply: Option<Rng>) -> Option<Rng> {
        std::mem::replace(&mut self.supply, supply)
    }

    pub(crate) fn is_supplied(&self) -> bool {
        self.supply.is_some()
    }

    pub(crate) fn resume(&mut self, record: Record<'a>) {
        self.current = record;
    }

    /// A number below `bound`, or zero if there is none.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        match self.current.bytes.split_first() {
            Some((&byte, rest)) => {
                self.current.bytes = rest;
                let fraction = usize::from(byte) << 8 | self.current.overflow.below(256);
                (fraction * bound) >> 16
            }
            None => self.current.overflow.below(bound),
        }
    }

    /// A number from `least` to `most`.
    pub(crate) fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.below((most + 1).saturating_sub(least) as usize) as u32
    }

    /// True once in `times`. A zero byte says no, so plain bytes give plain programs.
    pub(crate) fn one_in(&mut self, times: usize) -> bool {
        self.below(times) + 1 == times
    }

    pub(crate) fn percent(&mut self, chance: u8) -> bool {
        self.below(100) + usize::from(chance) >= 100
    }

    pub(crate) fn pick<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }

    /// A number of at most `most`, from a rising distribution that is [`scaled`] to it.
    pub(crate) fn up_to<const N: usize>(&mut self, most: u32, distribution: [u32; N]) -> u32 {
        scaled(distribution, self.below(N), most)
    }

    /// An item of a slice that is not empty.
    pub(crate) fn among<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// The index of an item, drawn by weight.
    pub(crate) fn weighted(&mut self, weights: &[u16]) -> usize {
        let mut ticket = self.below(weights.iter().map(|&weight| usize::from(weight)).sum());
        let wins =
            |&weight: &u16| ticket.checked_sub(weight.into()).map(|left| ticket = left).is_none();
        weights.iter().position(wins).unwrap_or(0)
    }

    /// A generator for decisions that are too many to take a byte each.
    pub(crate) fn rng(&mut self) -> Rng {
        Rng::stream(self.current.overflow.bits(), self.below(256) as u64)
    }
}
