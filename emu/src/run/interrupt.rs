//! Interrupts. One may come between any two instructions, and overwrite the stack below sp.
//!
//! It is enough to play one wherever sp may just have risen, and before each access to the stack.

use super::Run;
use super::access::Accessor;
use crate::Liberty;
use crate::engine::Guest;

impl Run<'_> {
    /// Plays an interrupt before the instruction at `pc`.
    #[inline]
    pub(super) fn interrupt(&mut self, guest: &mut Guest, pc: u32) {
        if self.progress.lowest_store >= self.progress.caller_frame {
            return;
        }
        let sp = guest.stack_pointer().min(self.progress.caller_frame);
        if self.progress.lowest_store < sp
            && self.take_liberty(Liberty::Interrupt, Accessor::Instruction(pc))
        {
            self.memory.scramble_stack(&mut guest.ram, self.progress.lowest_store..sp);
            self.note_stack_is_junk_below(sp);
        }
    }
}
