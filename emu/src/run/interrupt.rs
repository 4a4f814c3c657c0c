//! Interrupts. One may come between any two instructions, and overwrite the stack below sp.
//!
//! It is enough to play one wherever sp may just have risen, and before each access to the stack.

use super::Run;
use super::access::Accessor;
use crate::engine::Guest;
use crate::layout::STACK;
use crate::{AbiViolation, Failure, Liberty};

impl Run<'_> {
    /// Plays an interrupt before the instruction at `pc`.
    #[inline]
    pub(super) fn interrupt(&mut self, guest: &mut Guest, pc: u32) {
        let sp = guest.cpu.stack_pointer();
        if !(STACK.start..=self.progress.caller_frame).contains(&sp) || !sp.is_multiple_of(4) {
            return self.note_stray_sp(sp, pc);
        }
        if self.progress.lowest_store < sp
            && self.take_liberty(Liberty::Interrupt, Accessor::Instruction(pc))
        {
            self.memory.scramble_stack(&mut guest.ram, self.progress.lowest_store..sp);
            self.note_stack_is_junk_below(sp);
        }
    }

    /// An interrupt would now overwrite what is not the function's own.
    #[cold]
    fn note_stray_sp(&mut self, sp: u32, pc: u32) {
        if self.progress.broken_rule.is_none() {
            let at = self.culprit(Accessor::Instruction(pc));
            let violation = AbiViolation::StraySp { sp, at };
            self.progress.broken_rule = Some(Failure::Abi(violation).into());
        }
    }
}
