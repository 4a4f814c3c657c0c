//! The hostile callee: what happens when the guest reaches the stub of an undefined symbol.

use std::ops::Range;

use foldcheck_arch::FloatAbi;

use super::{Failed, Run};
use crate::engine::{Access, Guest, Ram};
use crate::helpers::{Helper, HelperCall, HelperFault};
use crate::junk::Junk;
use crate::layout::{buffer_address, covers};
use crate::registers::{ARGUMENT_CORE, ARGUMENT_QUADS, Bank, HIGH_QUADS, IP, LR, Registers, SP};
use crate::{AbiViolation, Failure, Place, Reply, Unsupported};

/// A helper's memory traffic costs fuel too, or a loop around `memset` could take minutes to hang.
const HELPER_BYTES_PER_FUEL: u64 = 256;

impl Run<'_> {
    pub(super) fn call_import(&mut self, guest: &mut Guest, index: usize) -> Result<(), Failed> {
        let import = &self.plan.image.imports[index];
        let callees = &self.plan.function.callees;
        let reply = self.input.and_then(|input| input.replies.get(self.progress.replies_used));
        if let Some(reply) = reply.filter(|reply| callees[reply.callee].symbol == import.name) {
            self.progress.replies_used += 1;
            self.call_declared(guest, reply.callee, Some(reply))
        } else if let Some(callee) = callees.iter().position(|c| c.symbol == import.name) {
            self.call_declared(guest, callee, None)
        } else if let Some(helper) = import.helper {
            self.call_helper(guest, helper)
        } else {
            Err(Failure::Unsupported(Unsupported::MissingHelper(import.name.clone())).into())
        }
    }

    fn call_declared(
        &mut self,
        guest: &mut Guest,
        index: usize,
        reply: Option<&Reply>,
    ) -> Result<(), Failed> {
        let plan = self.plan;
        let (callee, assignment) = (&plan.function.callees[index], &plan.callees[index]);
        let uses_vfp = assignment.arguments.iter().any(|location| location.is_vfp());
        let incoming = read_arguments(guest, uses_vfp);
        let (sp, pc) = (incoming.0[SP], incoming.0[LR] & !1);

        let ram = &mut guest.ram;
        let stack = self.memory.open(ram, plan.image, Access::Read, sp, assignment.stack_size);
        let stack = &ram[stack.map_err(|refused| self.refused(refused, pc))?];
        let arguments = assignment.arguments.iter().map(|&at| incoming.get(at, stack));
        let memory = self.snapshot(ram);
        self.outcomes.record_call(index, arguments, memory);

        if !sp.is_multiple_of(8) {
            let callee = callee.symbol.clone();
            return Err(Failure::Abi(AbiViolation::MisalignedStack { callee, sp }).into());
        }
        let reply = reply.ok_or(Failure::UnexpectedCall)?;
        self.follow_script(ram, reply, sp)?;
        // Stop at the caller's frame, or the evidence of a stray store there would be erased.
        let end = sp.saturating_add(assignment.stack_size).min(self.progress.caller_frame);
        self.memory.scramble_stack_below(ram, end);

        let mut outgoing = Registers::junk(self.progress.junk.advance());
        if let Some(ty) = callee.signature.result {
            outgoing.send(assignment.result, ty, reply.result, &mut []);
        }
        write_scratch(guest, &outgoing, self.progress.junk, true);
        Ok(())
    }

    fn follow_script(&mut self, ram: &mut Ram, reply: &Reply, sp: u32) -> Result<(), Failed> {
        for peek in &reply.peeks {
            let range =
                self.follow(ram, Access::Read, peek.argument, peek.offset, peek.size, sp)?;
            self.outcomes.record_peek(&ram[range]);
        }
        for write in &reply.writes {
            let (offset, size) = (write.offset, write.bytes.len() as u32);
            let address = match write.place {
                Place::Buffer(index) => buffer_address(index) + offset as u32,
                Place::Global(index) => self.plan.globals[index].start + offset as u32,
                Place::Argument(index) => {
                    self.follow(ram, Access::Write, index, offset, size, sp)?.start
                }
            };
            ram.write(address, write.bytes);
        }
        Ok(())
    }

    /// The bytes behind a pointer argument of the last call, if a correct caller could mean them.
    fn follow(
        &mut self,
        ram: &mut Ram,
        access: Access,
        argument: usize,
        offset: i32,
        size: u32,
        sp: u32,
    ) -> Result<Range<u32>, Failed> {
        let image = self.plan.image;
        let pointer = self.outcomes.last_call_argument(argument) as u32;
        let start = pointer.wrapping_add_signed(offset);
        let range = start..start.saturating_add(size);

        let live_stack = sp..self.progress.caller_frame;
        let is_own = self.own_memory().chain([live_stack]).any(|own| covers(&own, &range));
        let is_in_object = image.segments().iter().any(|segment| covers(&segment.range(), &range));
        let is_meant = size == 0 || is_own || (access == Access::Read && is_in_object);
        let reason = match self.memory.open(ram, image, access, start, size) {
            Ok(range) if is_meant => return Ok(range),
            Ok(_) => None,
            Err(refused) => self.unsupported_at(refused.address),
        };
        Err(reason.map_or(Failure::BadPointer { argument, pointer }, Failure::Unsupported).into())
    }

    fn call_helper(&mut self, guest: &mut Guest, helper: Helper) -> Result<(), Failed> {
        let abi = if helper.is_aeabi { FloatAbi::Soft } else { self.plan.target.float_abi };
        let incoming = read_arguments(guest, abi == FloatAbi::Hard);
        let pc = incoming.0[LR] & !1;
        let mut outgoing = Registers::junk(self.progress.junk.advance());

        let (ram, image) = (&mut guest.ram, self.plan.image);
        let call = HelperCall::new(abi, &incoming, &mut outgoing, ram, self.memory, image);
        let bytes_touched = call.run(helper).map_err(|fault| match fault {
            HelperFault::Trap(kind) => self.trap(kind, pc, None),
            HelperFault::Refused(refused) => self.refused(refused, pc),
        })?;
        self.spend(bytes_touched / HELPER_BYTES_PER_FUEL, pc)?;
        self.memory.scramble_stack_below(ram, incoming.0[SP].min(self.progress.caller_frame));
        // The run-time ABI lets a compiler assume that some of its helpers leave the FPU alone.
        write_scratch(guest, &outgoing, self.progress.junk, !helper.is_aeabi);
        Ok(())
    }
}

fn read_arguments(guest: &Guest, with_vfp: bool) -> Registers {
    let mut registers = Registers::zeroed();
    guest.read(&mut registers, Bank::Core, ARGUMENT_CORE);
    guest.read(&mut registers, Bank::Core, SP..LR + 1);
    if with_vfp {
        guest.read(&mut registers, Bank::Quads, ARGUMENT_QUADS);
    }
    registers
}

/// Overwrites the registers that a callee may change. The stub still needs lr.
fn write_scratch(guest: &mut Guest, registers: &Registers, flags: Junk, with_vfp: bool) {
    guest.write(registers, Bank::Core, ARGUMENT_CORE);
    guest.write(registers, Bank::Core, IP..IP + 1);
    if with_vfp {
        guest.write(registers, Bank::Quads, ARGUMENT_QUADS);
        guest.write(registers, Bank::Quads, HIGH_QUADS);
    }
    guest.scramble_flags(flags.word(), with_vfp);
}
