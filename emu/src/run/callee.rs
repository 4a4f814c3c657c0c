//! The hostile callee: what happens when the guest reaches the stub of an undefined symbol.

use std::ops::Range;

use foldcheck_arch::FloatAbi;

use super::access::{Accessor, Touch};
use super::{Failed, Run};
use crate::engine::{Access, Guest, Ram};
use crate::helpers::{Helper, HelperCall, HelperFault, HelperReport, Scratch, vary_result};
use crate::layout::covers;
use crate::registers::{ARGUMENT_CORE, ARGUMENT_QUADS, Bank, HIGH_QUADS, IP, LR, Registers, SP};
use crate::{AbiViolation, Failure, Liberty, Place, Reply, Unsupported};

/// A helper's memory traffic costs fuel too, or a loop around `memset` could take minutes to hang.
const HELPER_BYTES_PER_FUEL: u64 = 256;

impl Run<'_> {
    pub(super) fn call_import(&mut self, guest: &mut Guest, index: usize) -> Result<(), Failed> {
        let import = &self.plan.image.imports[index];
        let callees = &self.plan.function.callees;
        let reply = self.input.and_then(|input| input.replies.get(self.progress.replies_used));
        let callback = self.progress.callback.take();
        let is_expected = |reply: &&Reply| {
            reply.callback == callback
                && (callback.is_some() || callees[reply.callee].symbol == import.name)
        };
        if let Some(reply) = reply.filter(is_expected) {
            self.check_no_volatile_due()?;
            self.progress.replies_used += 1;
            self.call_declared(guest, reply.callee, Some(reply))
        } else if let Some(callback) = callback {
            Err(Failure::UnexpectedCallback(callback).into())
        } else if let Some(callee) = callees.iter().position(|c| c.symbol == import.name) {
            self.call_declared(guest, callee, None)
        } else if let Some(helper) = import.helper {
            self.call_helper(guest, index, helper)
        } else {
            Err(Failure::Unsupported(Unsupported::MissingHelper(import.name.clone())).into())
        }
    }

    pub(super) fn could_call_either_set(&self) -> bool {
        self.plan.target.architecture.is_m_profile() || self.has_interworked()
    }

    #[cold]
    pub(super) fn call_without_interworking(&self, import: usize) -> Failed {
        let callee = self.plan.image.imports[import].name.clone();
        let by = self.culprit(Accessor::Instruction(self.progress.block.last));
        Failure::Abi(AbiViolation::CallWithoutInterworking { callee, by }).into()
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
        let (sp, by) = (incoming.0[SP], Accessor::Instruction(self.progress.block.last));

        let (ram, order) = (&mut guest.ram, plan.target.byte_order);
        let stack = self.memory.open(ram, plan.image, Access::Read, sp, assignment.stack_size);
        let stack = &ram[stack.map_err(|refused| self.refused(refused, by))?];
        let arguments = assignment.arguments.iter().map(|&at| incoming.get(at, stack, order));
        let memory = self.snapshot(ram);
        self.outcomes.record_call(index, arguments, memory);

        self.check_state_at_call(guest, &callee.symbol, sp)?;
        let reply = reply.ok_or(Failure::UnexpectedCall)?;
        self.follow_script(&mut guest.ram, reply, sp)?;
        if reply.exits {
            return Err(Failure::Exit.into());
        }

        let mut outgoing = Registers::junk(self.progress.junk.advance());
        if let Some(ty) = callee.signature.result {
            let result =
                callee.returned.map_or(reply.result, |it| self.outcomes.last_call_argument(it));
            outgoing.send(assignment.result, ty, result, &mut [], order);
            for (&location, &member) in
                assignment.further_results.iter().zip(&reply.further_results)
            {
                outgoing.send(location, ty, member, &mut [], order);
            }
        }
        self.return_from_stub(guest, &incoming, outgoing, assignment.stack_size, true)
    }

    fn check_state_at_call(&self, guest: &Guest, callee: &str, sp: u32) -> Result<(), Failed> {
        if !sp.is_multiple_of(8) {
            let callee = callee.to_owned();
            return Err(Failure::Abi(AbiViolation::MisalignedStack { callee, sp }).into());
        }
        self.check_float_modes(guest)
    }

    /// Overwrites all that a callee may change, and pushes the return address for the stub to pop.
    fn return_from_stub(
        &mut self,
        guest: &mut Guest,
        incoming: &Registers,
        mut outgoing: Registers,
        stack_arguments: u32,
        with_vfp: bool,
    ) -> Result<(), Failed> {
        let (sp, ram) = (incoming.0[SP], &mut guest.ram);
        let end = sp.saturating_add(stack_arguments).min(self.progress.caller_frame);
        self.memory.scramble_stack(ram, self.progress.lowest_store.min(sp)..end);
        outgoing.0[SP] = sp.wrapping_sub(4);
        let slot = self.memory.open(ram, self.plan.image, Access::Write, outgoing.0[SP], 4);
        let by = Accessor::Instruction(self.progress.block.last);
        let slot = slot.map_err(|refused| self.refused(refused, by))?;
        ram.write_word(slot.start, incoming.0[LR]);
        self.note_stack_is_junk_below(sp);

        guest.cpu.write(&outgoing, Bank::Core, ARGUMENT_CORE);
        guest.cpu.write(&outgoing, Bank::Core, IP..LR + 1);
        if with_vfp {
            guest.cpu.write(&outgoing, Bank::Quads, ARGUMENT_QUADS);
            guest.cpu.write(&outgoing, Bank::Quads, HIGH_QUADS);
        }
        guest.cpu.scramble_flags(self.progress.junk.word(), with_vfp);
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
                Place::Object(object) => self.plan.address_of(object) + offset as u32,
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
        let unreported = self.plan.unreported.iter().cloned();
        let is_own =
            self.own_memory().chain([live_stack]).chain(unreported).any(|own| covers(&own, &range));
        let is_in_object = image.segments().iter().any(|segment| covers(&segment.range(), &range));
        let is_meant = size == 0 || is_own || (access == Access::Read && is_in_object);
        let reason = match self.memory.open(ram, image, access, start, size) {
            Ok(range) if is_meant => return Ok(range),
            Ok(_) => None,
            Err(refused) => self.unsupported_at(refused.address),
        };
        Err(reason.map_or(Failure::BadPointer { argument, pointer }, Failure::Unsupported).into())
    }

    fn call_helper(
        &mut self,
        guest: &mut Guest,
        import: usize,
        helper: Helper,
    ) -> Result<(), Failed> {
        let abi = if helper.is_base_standard { FloatAbi::Soft } else { self.plan.target.float_abi };
        let incoming = read_arguments(guest, abi == FloatAbi::Hard);
        let (pc, by) = (incoming.0[LR] & !1, Accessor::Helper(import));
        let mut outgoing = Registers::junk(self.progress.junk.advance());

        let (ram, image) = (&mut guest.ram, self.plan.image);
        let call = HelperCall::new(abi, &incoming, &mut outgoing, ram, self.memory, image);
        let HelperReport { touched, liberty } =
            call.run(helper, &image.imports[import].name).map_err(|fault| match fault {
                HelperFault::Trap(kind) => self.trap(kind, pc, None),
                HelperFault::Refused(refused) => self.refused(refused, by),
                HelperFault::Misuse(misuse) => {
                    Failure::MisusedHelper { by: self.culprit(by), misuse }.into()
                }
            })?;
        for (direction, range) in touched {
            self.spend(range.len() as u64 / HELPER_BYTES_PER_FUEL, pc)?;
            self.check_touch(&mut guest.ram, Touch { direction, range, value: None, by })?;
        }
        self.progress.barriers |= helper.barriers;
        if !helper.is_stackless {
            self.check_state_at_call(guest, &image.imports[import].name, incoming.0[SP])?;
        }
        if let Some(liberty) = liberty.filter(|&liberty| self.take_liberty(liberty, by)) {
            vary_result(liberty, &mut outgoing, self.progress.junk.advance());
        }
        let with_vfp = match helper.scratch {
            Scratch::Core => false,
            Scratch::All if helper.is_aeabi => {
                guest.cpu.has_fpu() && self.take_liberty(Liberty::FloatScratch, by)
            }
            Scratch::All => true,
        };
        self.return_from_stub(guest, &incoming, outgoing, 0, with_vfp)
    }
}

fn read_arguments(guest: &Guest, with_vfp: bool) -> Registers {
    let mut registers = Registers::zeroed();
    guest.cpu.read(&mut registers, Bank::Core, ARGUMENT_CORE);
    guest.cpu.read(&mut registers, Bank::Core, SP..LR + 1);
    if with_vfp {
        guest.cpu.read(&mut registers, Bank::Quads, ARGUMENT_QUADS);
    }
    registers
}
