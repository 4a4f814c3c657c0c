//! Makes exclusive stores fail, as any interrupt may.
//!
//! Unicorn has no way to clear its monitor from outside. But it lets a store succeed only if memory
//! still holds what the exclusive load read, so one byte is changed for the time of the instruction.

use foldcheck_arch::Instruction;

use super::Run;
use super::access::Accessor;
use crate::Liberty;
use crate::engine::Ram;
use crate::layout::RAM;

#[derive(Default)]
pub(super) struct Exclusive {
    /// How many exclusive stores the running input has tried.
    attempts: u64,
    /// The address of the byte that is changed.
    changed: Option<u32>,
}

impl Exclusive {
    #[inline]
    pub(super) fn restore(&mut self, ram: &mut Ram) {
        if let Some(address) = self.changed.take() {
            flip(ram, address);
        }
    }
}

fn flip(ram: &mut Ram, address: u32) {
    ram[address..address + 1].iter_mut().for_each(|byte| *byte = !*byte);
}

impl Run<'_> {
    /// At an instruction's first access. Every other attempt succeeds, so that a loop ends.
    #[inline]
    pub(super) fn disturb_exclusive_store(
        &mut self,
        ram: &mut Ram,
        instruction: Instruction,
        pc: u32,
        address: u32,
    ) {
        self.progress.exclusive.restore(ram);
        let Some(input) = self.input.filter(|_| instruction.is_exclusive_store()) else { return };
        self.progress.exclusive.attempts += 1;
        if (self.progress.exclusive.attempts ^ input.seed) & 1 == 1
            && !input.relies_on_exclusive_store
            && RAM.contains(&address)
            && self.take_liberty(Liberty::ExclusiveStore, Accessor::Instruction(pc))
        {
            flip(ram, address);
            self.progress.exclusive.changed = Some(address);
        }
    }
}
