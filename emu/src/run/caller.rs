//! The hostile caller: sets up one input, and checks what the function leaves behind.

use super::{Failed, Progress, Run};
use crate::engine::{Access, Guest, Ram};
use crate::entry::{place_arguments, stack_pointer};
use crate::junk::Junk;
use crate::layout::{STACK, buffer_address};
use crate::memory::restore;
use crate::registers::{Bank, HIGH_QUADS, LR, Registers, SAVED_CORE, SAVED_QUADS, SP};
use crate::{AbiViolation, Failure, Input};

/// Fuel is counted in bytes of code, at four for each machine instruction.
const BASE_FUEL: u64 = 4 * 200_000;
const FUEL_PER_IR_INSTRUCTION: u64 = 4 * 2_000;

impl<'a> Run<'a> {
    pub(super) fn begin_input(
        &mut self,
        guest: &mut Guest,
        input: &'a Input<'a>,
    ) -> Result<(), Failed> {
        let plan = self.plan;
        let ram = &mut guest.ram;
        self.input = Some(input);
        for (index, bytes) in input.buffers.iter().enumerate() {
            ram.write(buffer_address(index), bytes);
        }
        for (range, bytes) in plan.globals.iter().zip(&input.globals) {
            if let Some(bytes) = bytes {
                ram.write(range.start, bytes);
            }
        }

        let mut junk = Junk::new(input.seed);
        self.memory.reset_stack(ram, junk);
        let sp = stack_pointer(&plan.assignment, junk);
        let frame = self.memory.open(ram, plan.image, Access::Write, sp, STACK.end - sp);
        let stack = &mut ram[frame.map_err(|refused| self.refused(refused, plan.entry))?];

        let signature = &plan.function.signature;
        let mut registers =
            place_arguments(signature, &plan.assignment, input, junk.advance(), sp, stack);
        registers.0[LR] = plan.entry;
        guest.write(&registers, Bank::Core, 0..LR + 1);
        guest.write(&registers, Bank::Quads, 0..HIGH_QUADS.end);
        guest.scramble_flags(junk.word(), true);

        self.progress = Progress {
            at_entry: registers,
            caller_frame: sp + plan.assignment.stack_size,
            junk,
            fuel: input.budget.saturating_mul(FUEL_PER_IR_INSTRUCTION).saturating_add(BASE_FUEL),
            replies_used: 0,
            last_block: self.call_address,
        };
        Ok(())
    }

    /// Checks the registers at return, and returns the result's bits.
    pub(super) fn check_return(&self, guest: &Guest) -> Result<u128, Failed> {
        let result = self.plan.assignment.result;
        let before = &self.progress.at_entry;
        // What the processor lacks is not read, and so compares equal.
        let mut after = before.clone();
        guest.read(&mut after, Bank::Core, 0..SP + 1);
        guest.read(&mut after, Bank::Quads, SAVED_QUADS);
        if result.is_vfp() {
            guest.read(&mut after, Bank::Quads, 0..1);
        }
        match find_clobber(before, &after) {
            Some(violation) => Err(Failure::Abi(violation).into()),
            None => Ok(after.get(result, &[])),
        }
    }

    /// Records how the running input ended, and puts memory back as it was before.
    pub(super) fn end_input(&mut self, ram: &mut Ram, end: Result<u128, Failed>) {
        let image = self.plan.image;
        let end = end.map(|bits| (bits, self.snapshot(ram)));
        for range in self.own_memory().chain(image.runtime_variables.iter().cloned()) {
            restore(ram, image, range);
        }
        let stray = self.memory.undo_stray_stores(ram, image);
        let end = end.and_then(|returned| {
            match stray.or_else(|| self.memory.find_stack_store(ram, self.progress.caller_frame)) {
                Some(address) => Err(self.stray_store(address)),
                None => Ok(returned),
            }
        });

        let hung = end.as_ref().is_err_and(|failure| matches!(**failure, Failure::Hang { .. }));
        self.outcomes.record_end(end);
        self.input = None;
        // Each of the others might use up its budget too.
        while hung && self.outcomes.len() < self.inputs.len() {
            self.outcomes.record_end(Err(Failure::NotRun.into()));
        }
    }
}

fn find_clobber(before: &Registers, after: &Registers) -> Option<AbiViolation> {
    // First, because a wrong sp also restores the other registers from the wrong slots.
    if before.0[SP] != after.0[SP] {
        let change = after.0[SP].wrapping_sub(before.0[SP]) as i32;
        return Some(AbiViolation::StackPointer { change });
    }
    for number in SAVED_CORE {
        let (before, after) = (before.0[number], after.0[number]);
        if before != after {
            return Some(AbiViolation::CoreRegister { number: number as u8, before, after });
        }
    }
    for number in 2 * SAVED_QUADS.start..2 * SAVED_QUADS.end {
        let (before, after) = (before.double(number), after.double(number));
        if before != after {
            return Some(AbiViolation::DoubleRegister { number: number as u8, before, after });
        }
    }
    None
}
