//! Checks each load and store: its alignment, its place in the volatile script, and its bounds.

use std::ops::Range;

use foldcheck_arch::Instruction;

use super::{Failed, Run};
use crate::engine::{Access, Guest, Ram, Transfer};
use crate::layout::{STACK, covers, is_free_address};
use crate::{Direction, Failure};

/// What makes an access.
#[derive(Clone, Copy)]
pub(super) enum Accessor {
    /// The instruction at this address.
    Instruction(u32),
    /// The helper that is this import.
    Helper(usize),
}

/// An access, at the address that the program sees.
pub(super) struct Touch {
    pub(super) direction: Direction,
    pub(super) range: Range<u32>,
    /// What an instruction stores.
    pub(super) value: Option<u64>,
    pub(super) by: Accessor,
}

impl Run<'_> {
    /// `ldm`, `ldrd` and the vector instructions come as several transfers, the lowest first.
    #[inline]
    pub(super) fn check_transfer(
        &mut self,
        guest: &mut Guest,
        transfer: Transfer,
    ) -> Result<(), Failed> {
        let Transfer { direction, address, size, value, pc } = transfer;
        if pc >= self.plan.image.first_stub {
            return Ok(());
        }
        let address = self.memory.devices.program_address(address);
        if self.progress.accessing.replace(pc) != Some(pc) {
            self.script.begin_instruction();
            if let Some(instruction) =
                Instruction::fetch(self.plan.image.code.rest_from(pc), self.progress.block.set)
            {
                self.disturb_exclusive_store(&mut guest.ram, instruction, pc, address);
                self.check_alignment(instruction, pc, address, size)?;
            }
            if STACK.contains(&address) {
                self.interrupt(guest, pc);
            }
        }
        let range = address..address.saturating_add(size);
        let value = (direction == Direction::Store).then_some(value);
        self.check_touch(
            &mut guest.ram,
            Touch { direction, range, value, by: Accessor::Instruction(pc) },
        )
    }

    /// A compiler's own runtime is not what is tested, and may be built with other flags.
    #[inline]
    fn check_alignment(
        &self,
        instruction: Instruction,
        pc: u32,
        address: u32,
        size: u32,
    ) -> Result<(), Failed> {
        let (image, needs) = (self.plan.image, instruction.alignment(self.plan.target, size));
        if address & (needs.bytes - 1) == 0 || image.runtime_code.contains(&pc) {
            return Ok(());
        }
        let by = self.culprit(Accessor::Instruction(pc));
        Err(Failure::Misaligned { by, reason: needs.reason, address: Some((address, needs.bytes)) }
            .into())
    }

    #[inline]
    pub(super) fn check_touch(&mut self, ram: &mut Ram, touch: Touch) -> Result<(), Failed> {
        if self.script.is_waiting() && self.follow_volatile(ram, &touch) {
            return Ok(());
        }
        let (range, frame) = (&touch.range, self.progress.caller_frame);
        let is_allowed = match (touch.direction, STACK.contains(&range.start)) {
            (Direction::Load, true) => range.end <= frame.next_multiple_of(8),
            (Direction::Store, true) => {
                self.progress.lowest_store = self.progress.lowest_store.min(range.start);
                range.end <= frame
            }
            (Direction::Load, false) => self.bounds.may_read(range) || self.is_other_data(range),
            (Direction::Store, false) => self.bounds.may_write(range),
        };
        if is_allowed { Ok(()) } else { self.forbidden(&touch) }
    }

    /// Whether these are bytes of the object that belong to no global: constants and tables.
    fn is_other_data(&self, range: &Range<u32>) -> bool {
        let image = self.plan.image;
        covers(&image.code.range(), range) || image.is_anonymous_data(range)
    }

    /// A run goes on after an access that harms nothing, since a wrong value would say more.
    #[cold]
    fn forbidden(&mut self, touch: &Touch) -> Result<(), Failed> {
        let image = self.plan.image;
        let is_runtime =
            matches!(touch.by, Accessor::Instruction(pc) if image.runtime_code.contains(&pc));
        let is_load = touch.direction == Direction::Load;
        // A library may read the whole word around a string's end, and keep what state it likes.
        if is_runtime && is_load || self.plan.unreported.iter().any(|it| covers(it, &touch.range)) {
            return Ok(());
        }
        if self.is_volatile_only(touch) {
            return Err(self.wrong_volatile(Some(touch)));
        }
        let is_harmless = match touch.direction {
            Direction::Load => !is_free_address(touch.range.start),
            Direction::Store => self.own_memory().any(|own| covers(&own, &touch.range)),
        };
        if !is_harmless {
            return Err(self.out_of_bounds(touch));
        }
        if self.progress.broken_rule.is_none() {
            self.progress.broken_rule = Some(self.out_of_bounds(touch));
        }
        Ok(())
    }
}

impl From<Direction> for Access {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Load => Self::Read,
            Direction::Store => Self::Write,
        }
    }
}
