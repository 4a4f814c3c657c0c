//! The hostile caller: sets up one input, and checks what the function leaves behind.

use std::ops::Range;

use foldcheck_arch::{Assignment, Barriers, Instruction, InstructionSet};

use super::access::Accessor;
use super::{Completion, Failed, Progress, Run};
use crate::driver::call_site;
use crate::engine::{Access, Guest, Ram};
use crate::entry::{caller_set, place_arguments, stack_pointer};
use crate::junk::Junk;
use crate::layout::{DRIVER, STACK, buffer_address};
use crate::memory::restore;
use crate::registers::{Bank, HIGH_QUADS, LR, Registers, SAVED_CORE, SAVED_QUADS, SP};
use crate::{AbiViolation, Failure, Input, Word};

/// Fuel is counted in bytes of code, at four for each machine instruction.
const BASE_FUEL: u64 = 4 * 200_000;
const FUEL_PER_IR_INSTRUCTION: u64 = 4 * 2_000;

impl<'a> Run<'a> {
    /// The instruction set from which the next input is called.
    pub(super) fn next_caller(&self) -> InstructionSet {
        let input = self.inputs.get(self.outcomes.len());
        let has_both = !self.plan.target.architecture.is_m_profile();
        input.filter(|_| has_both).map_or(InstructionSet::Thumb, caller_set)
    }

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

        for pointer in &input.global_pointers {
            if let Word::InBuffer(index, offset) = pointer.word {
                let at = buffer_address(index) + offset;
                ram.write_word(at, ram.word(at).wrapping_add(plan.globals[pointer.global].start));
            }
        }
        let arguments = input.arguments.iter().enumerate().map(|(index, &value)| {
            let pointers =
                input.global_pointers.iter().filter(|it| it.word == Word::Argument(index));
            pointers
                .fold(value, |offset, it| offset.wrapping_add(plan.globals[it.global].start.into()))
        });

        let mut junk = Junk::new(input.seed);
        self.memory.reset_stack(ram, junk);
        let sp = stack_pointer(&plan.assignment, junk);
        let frame = self.memory.open(ram, plan.image, Access::Write, sp, STACK.end - sp);
        let by = Accessor::Instruction(plan.entry & !1);
        let stack = &mut ram[frame.map_err(|refused| self.refused(refused, by))?];

        let signature = &plan.function.signature;
        let mut registers = place_arguments(
            signature,
            &plan.assignment,
            arguments,
            junk.advance(),
            (sp, stack),
            plan.target.byte_order,
        );
        registers.0[LR] = plan.entry;
        guest.cpu.write(&registers, Bank::Core, 0..LR + 1);
        guest.cpu.write(&registers, Bank::Quads, 0..HIGH_QUADS.end);
        guest.cpu.scramble_flags(junk.word(), true);
        guest.cpu.unmask_interrupts();

        self.progress = Progress {
            at_entry: registers,
            caller_frame: sp + plan.assignment.stack_size,
            junk,
            fuel: input.budget.saturating_mul(FUEL_PER_IR_INSTRUCTION).saturating_add(BASE_FUEL),
            ..Progress::new(self.next_caller())
        };
        self.sample_input(guest, input);
        self.bounds.set(plan, input);
        Ok(())
    }

    /// At the return: checks it, records the outcome, and sends the driver on to the next call.
    pub(super) fn finish_input(&mut self, guest: &mut Guest) -> Result<(), Failed> {
        if !self.sees_blocks {
            self.progress.block.last = DRIVER;
        }
        self.check_interworking(guest)?;
        let result = self.check_registers(guest)?;
        self.check_float_modes(guest)?;
        self.check_no_volatile_due()?;
        let lost = self.input.map_or(Barriers::empty(), |it| it.barriers - self.progress.barriers);
        if !lost.is_empty() {
            return Err(Failure::LostBarrier(lost).into());
        }
        self.end_input(&mut guest.ram, Ok(result));
        let mut registers = Registers::zeroed();
        registers.0[0] = call_site(self.next_caller());
        guest.cpu.write(&registers, Bank::Core, 0..1);
        Ok(())
    }

    /// Whether the latest jump could have changed the instruction set. The model may be of a later
    /// architecture, in which more instructions do.
    pub(super) fn has_interworked(&self) -> bool {
        let Progress { block, is_in_stub, .. } = self.progress;
        let last = Instruction::fetch(self.plan.image.code.rest_from(block.last), block.set);
        !self.sees_blocks
            || is_in_stub
            || last.is_none_or(|last| last.interworks(self.plan.target.architecture))
    }

    fn check_interworking(&self, guest: &Guest) -> Result<(), Failed> {
        let Progress { caller, block, .. } = self.progress;
        if guest.cpu.instruction_set() == caller && (block.set == caller || self.has_interworked())
        {
            return Ok(());
        }
        let by = self.culprit(Accessor::Instruction(block.last));
        Err(Failure::Abi(AbiViolation::NoInterworking { caller, by }).into())
    }

    /// At a call and at the return.
    pub(super) fn check_float_modes(&self, guest: &Guest) -> Result<(), Failed> {
        match guest.cpu.float_modes() {
            0 => Ok(()),
            modes => {
                let at = self.culprit(Accessor::Instruction(self.progress.block.last));
                Err(Failure::Abi(AbiViolation::FloatModes { modes, at }).into())
            }
        }
    }

    /// Records the members of the result.
    fn check_registers(&mut self, guest: &Guest) -> Result<Range<usize>, Failed> {
        let Assignment { result, further_results, .. } = &self.plan.assignment;
        let before = &self.progress.at_entry;
        // What the processor lacks is not read, and so compares equal.
        let mut after = before.clone();
        guest.cpu.read(&mut after, Bank::Core, 0..SP + 1);
        guest.cpu.read(&mut after, Bank::Quads, SAVED_QUADS);
        if result.is_vfp() {
            guest.cpu.read(&mut after, Bank::Quads, 0..1 + further_results.len());
        }
        match find_clobber(before, &after) {
            Some(violation) => Err(Failure::Abi(violation).into()),
            None => Ok(self.outcomes.record_result(
                [result]
                    .into_iter()
                    .chain(further_results)
                    .map(|&at| after.get(at, &[], guest.ram.order)),
            )),
        }
    }

    /// Records how the running input ended, and puts memory back as it was before.
    pub(super) fn end_input(&mut self, ram: &mut Ram, end: Result<Range<usize>, Failed>) {
        let image = self.plan.image;
        let end = end.map(|result| (result, self.snapshot(ram)));
        for range in self.own_memory().chain(self.plan.unreported.iter().cloned()) {
            restore(ram, image, range);
        }
        let has_unseen_store = self.sampling.has_gaps
            && !(self.memory.is_pristine(ram, image)
                && self.memory.is_junk_from(ram, self.progress.caller_frame));
        if has_unseen_store {
            self.completion = Completion::NeedsSeparateInstructions;
        }
        if has_unseen_store || end.is_err() {
            self.memory.restore_all(ram, image);
        }

        let hung = end.as_ref().is_err_and(|failure| matches!(**failure, Failure::Hang { .. }));
        self.outcomes.record_end(end, self.progress.broken_rule.take());
        self.input = None;
        // Each of the others might use up its budget too.
        while hung && self.outcomes.len() < self.inputs.len() {
            self.outcomes.record_end(Err(Failure::NotRun.into()), None);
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
