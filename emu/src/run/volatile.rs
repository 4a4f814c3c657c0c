//! Follows the input's script of volatile accesses.
//!
//! Machine code does not say which of its accesses are volatile. So the first one that looks like
//! the script's next counts as that. Any other must be allowed as a plain access, which it never is
//! for a device, or for bytes that the program touches only as volatile.

use std::ops::Range;

use foldcheck_arch::Instruction;

use super::access::{Accessor, Touch};
use super::{Failed, Run};
use crate::engine::Ram;
use crate::layout::{covers, is_free_address, overlaps};
use crate::{
    AccessSummary, Direction, Failure, Region, Volatile, VolatileEffect, VolatileMismatch,
    VolatilePlace,
};

/// How far the running input has come in its script.
#[derive(Default)]
pub(super) struct Script<'a> {
    left: &'a [Volatile],
    /// The bytes of the next access that have been touched, one bit for each.
    touched: u32,
    /// Whether the running instruction has made a single access. It cannot be two of them.
    has_made_one: bool,
    /// Whether the stack is not watched, so that accesses to allocas cannot be followed.
    skips_private: bool,
}

impl<'a> Script<'a> {
    pub(super) fn new(accesses: &'a [Volatile], skips_private: bool) -> Self {
        let mut script = Self { left: accesses, skips_private, ..Self::default() };
        script.advance(0);
        script
    }

    pub(super) fn is_waiting(&self) -> bool {
        !self.left.is_empty()
    }

    pub(super) fn begin_instruction(&mut self) {
        self.has_made_one = false;
    }

    fn advance(&mut self, count: usize) {
        let is_skipped = |it: &&Volatile| self.skips_private && it.place == VolatilePlace::Private;
        let skipped = self.left[count..].iter().take_while(is_skipped).count();
        (self.left, self.touched) = (&self.left[count + skipped..], 0);
    }
}

impl<'a> Run<'a> {
    /// The next access, unless a call comes first.
    fn due_volatile(&self) -> Option<&'a Volatile> {
        self.script.left.first().filter(|next| next.calls_before <= self.progress.replies_used)
    }

    /// At a call and at the return.
    pub(super) fn check_no_volatile_due(&self) -> Result<(), Failed> {
        self.due_volatile().map_or(Ok(()), |_| Err(self.wrong_volatile(None)))
    }

    fn addresses_of(&self, access: &Volatile) -> Option<Range<u32>> {
        let start = match access.place {
            VolatilePlace::Object(object, offset) => self.plan.address_of(object) + offset,
            VolatilePlace::Device(address) => address,
            VolatilePlace::Private => return None,
        };
        Some(start..start.saturating_add(access.size))
    }

    /// Whether the script accounts for an access.
    pub(super) fn follow_volatile(&mut self, ram: &mut Ram, touch: &Touch) -> bool {
        let Some(next) = self.due_volatile().filter(|next| next.direction() == touch.direction)
        else {
            return false;
        };
        let wanted = self.addresses_of(next);
        let start = wanted.as_ref().map_or(touch.range.start, |wanted| wanted.start);
        let is_there = match &wanted {
            Some(wanted) if next.is_single => *wanted == touch.range,
            // No bounds protect the registers beside a device's.
            Some(wanted) if next.device().is_some() && touch.direction == Direction::Store => {
                covers(wanted, &touch.range)
            }
            Some(wanted) => overlaps(wanted, &touch.range),
            None => {
                touch.range.len() == next.size as usize
                    && !self.bounds.may_read(&touch.range)
                    && !self.is_of_register_list(touch)
            }
        };
        let is_alone = !self.script.has_made_one && matches!(touch.by, Accessor::Instruction(_));
        if !is_there || (next.is_single && !is_alone) || !stores_right_value(next, start, touch) {
            return false;
        }
        if let VolatileEffect::Load { reading: Some(reading) } = next.effect {
            for (address, byte) in wanted.clone().unwrap_or_default().zip(reading.to_le_bytes()) {
                self.memory.supply(ram, address, byte);
            }
        }
        let below = |address: u32| (1 << address.saturating_sub(start).min(next.size)) - 1;
        self.script.touched |= below(touch.range.end) & !below(touch.range.start);
        self.script.has_made_one |= next.is_single;
        if self.script.touched == below(u32::MAX) {
            self.script.advance(1);
        }
        // The rest of a wider access to memory is still checked as a plain one.
        match next.place {
            VolatilePlace::Object(..) => next.is_single,
            VolatilePlace::Device(_) => true,
            VolatilePlace::Private => false,
        }
    }

    /// A prologue's push and an epilogue's pop must not pass for accesses to an alloca.
    fn is_of_register_list(&self, touch: &Touch) -> bool {
        let Accessor::Instruction(pc) = touch.by else { return false };
        Instruction::fetch(self.plan.image.code.rest_from(pc), self.progress.block.set)
            .is_some_and(|instruction| instruction.listed_registers() > 1)
    }

    /// Whether an access that is not allowed as a plain one is about the script.
    pub(super) fn is_volatile_only(&self, touch: &Touch) -> bool {
        let script = self.input.map_or(&[][..], |input| &input.volatile);
        let mut places = script.iter().filter_map(|access| self.addresses_of(access));
        let is_in_global = || self.plan.globals.iter().any(|it| covers(it, &touch.range));
        places.any(|place| overlaps(&place, &touch.range))
            // All of a global may be read, but for the bytes that are left to volatile loads.
            || (touch.direction == Direction::Load && is_in_global())
            || (is_free_address(touch.range.start)
                && script.iter().any(|access| access.device().is_some()))
    }

    /// `touch` is the access that was made instead of the next of the script, if any was.
    #[cold]
    pub(super) fn wrong_volatile(&self, touch: Option<&Touch>) -> Failed {
        let region = |address: u32| match is_free_address(address) {
            true => Region::Device(address),
            false => self.region(address),
        };
        let order = self.plan.target.byte_order;
        let expected = self.due_volatile().map(|next| AccessSummary {
            direction: next.direction(),
            size: next.size,
            region: self.addresses_of(next).map_or(Region::Private, |range| region(range.start)),
            value: match next.effect {
                VolatileEffect::Store { bits, known } => {
                    (known.count_ones() == 8 * next.size).then(|| order.reorder(bits, next.size))
                }
                VolatileEffect::Load { .. } => None,
            },
        });
        let actual = touch.map(|touch| {
            let size = touch.range.len() as u32;
            let value = touch.value.map(|value| order.reorder(value.into(), size));
            let region = region(touch.range.start);
            AccessSummary { direction: touch.direction, size, region, value }
        });
        let done = self.input.map_or(0, |input| input.volatile.len()) - self.script.left.len();
        let last = Accessor::Instruction(self.progress.block.last);
        let by = self.culprit(touch.map_or(last, |touch| touch.by));
        Failure::Volatile(VolatileMismatch { number: done + 1, expected, actual, by }.into()).into()
    }
}

/// Whether a store agrees with the script in the bytes that they share. The script's start at `start`.
fn stores_right_value(access: &Volatile, start: u32, touch: &Touch) -> bool {
    let (VolatileEffect::Store { bits, known }, Some(value)) = (access.effect, touch.value) else {
        return true;
    };
    let (bits, known) = (bits.to_le_bytes(), known.to_le_bytes());
    touch.range.clone().zip(value.to_le_bytes()).all(|(address, byte)| {
        let index = address.wrapping_sub(start) as usize;
        known.get(index).is_none_or(|known| (byte ^ bits[index]) & known == 0)
    })
}
