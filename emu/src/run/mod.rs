//! Runs all inputs of one function without leaving the engine.
//!
//! Starting an engine costs far more than a typical call, so the guest loops over `blx lr` and the
//! hooks do the rest: before that instruction they set up an input, after it they check the return,
//! at a stub they play the callee, and in between they check each block and each access. Only a
//! failure stops the engine, which is then reset and started on the next input.

mod access;
mod bounds;
mod callee;
mod caller;
mod diagnose;
mod exclusive;
mod interrupt;
mod plan;
mod sampling;
mod volatile;

use std::ops::{ControlFlow, Range};

use foldcheck_arch::{Barriers, Engine, InstructionSet};
pub(crate) use plan::Plan;

use self::access::Accessor;
use self::bounds::Bounds;
use self::exclusive::Exclusive;
use self::sampling::{Sampling, Watch};
use self::volatile::Script;
use crate::blocks::{Block, Blocks};
use crate::driver::{call_site, return_address};
use crate::elf::Encoding;
use crate::engine::{Access, Emulator, Exit, Guest, Host, Page, Ram, Rights, Transfer};
use crate::junk::Junk;
use crate::layout::{
    CALLBACKS, DRIVER, STACK, buffer_address, callback_address, is_free_address, page_of,
};
use crate::liberty::Allowance;
use crate::link::Image;
use crate::memory::{Memory, Refused};
use crate::outcome::SnapshotRecord;
use crate::profile::BlockCounts;
use crate::registers::Registers;
use crate::{Error, Failure, Input, Liberty, Occasion, Outcomes, TrapKind, Unsupported, Volatile};

/// Boxed to keep the results on the hot path small.
type Failed = Box<Failure>;

/// What a run may be asked for beside its outcomes.
#[derive(Default)]
pub(crate) struct Extras<'a> {
    pub(crate) counts: Option<&'a mut BlockCounts>,
    pub(crate) allowance: Option<&'a mut Allowance>,
}

impl Extras<'_> {
    /// Forgets what an earlier run has gathered.
    pub(crate) fn restarted(&mut self) -> Extras<'_> {
        self.counts.iter_mut().for_each(|counts| counts.clear());
        self.allowance.iter_mut().for_each(|it| **it = Allowance::new(it.limit));
        Extras { counts: self.counts.as_deref_mut(), allowance: self.allowance.as_deref_mut() }
    }
}

/// Whether a run has recorded an outcome for each input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Completion {
    Complete,
    /// It must be repeated with everything watched: a block [hides sp](Block::hides_sp), or some
    /// instruction has made a stray store unseen.
    NeedsSeparateInstructions,
}

pub(crate) struct Run<'a> {
    plan: &'a Plan<'a>,
    memory: &'a mut Memory,
    blocks: &'a mut Blocks,
    inputs: &'a [Input<'a>],
    outcomes: &'a mut Outcomes,
    extras: Extras<'a>,
    /// Whether the engine shows every block, and not only those that it stops at.
    sees_blocks: bool,
    sees_each_instruction: bool,
    completion: Completion,
    /// The input that is running, if any.
    input: Option<&'a Input<'a>>,
    progress: Progress,
    bounds: Bounds,
    sampling: Sampling,
    script: Script<'a>,
    /// Why a hook has stopped the running input.
    stopped: Option<Failed>,
}

/// The state of the running input.
struct Progress {
    at_entry: Registers,
    caller: InstructionSet,
    /// The end of the incoming stack arguments.
    caller_frame: u32,
    /// The stack holds only junk below this.
    lowest_store: u32,
    junk: Junk,
    /// How many more bytes of code may run.
    fuel: u64,
    replies_used: usize,
    /// The latest block that is no stub, and its address.
    block: Block,
    last_block: u32,
    /// Whether a stub has run since.
    is_in_stub: bool,
    /// The latest instruction of that block to access memory.
    accessing: Option<u32>,
    /// The first failure that the run went on after.
    broken_rule: Option<Failed>,
    /// The callback that the guest has just jumped to.
    callback: Option<usize>,
    exclusive: Exclusive,
    barriers: Barriers,
}

impl Progress {
    fn new(caller: InstructionSet) -> Self {
        Self {
            at_entry: Registers::zeroed(),
            caller,
            caller_frame: 0,
            lowest_store: STACK.end,
            junk: Junk::FIXED,
            fuel: 0,
            replies_used: 0,
            block: Block::trusted(caller, call_site(caller) & !1),
            last_block: call_site(caller) & !1,
            is_in_stub: false,
            accessing: None,
            broken_rule: None,
            callback: None,
            exclusive: Exclusive::default(),
            barriers: Barriers::empty(),
        }
    }
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        plan: &'a Plan<'a>,
        memory: &'a mut Memory,
        blocks: &'a mut Blocks,
        inputs: &'a [Input<'a>],
        outcomes: &'a mut Outcomes,
        extras: Extras<'a>,
    ) -> Self {
        Self {
            plan,
            memory,
            blocks,
            inputs,
            outcomes,
            extras,
            sees_blocks: true,
            sees_each_instruction: false,
            completion: Completion::Complete,
            input: None,
            progress: Progress::new(InstructionSet::Thumb),
            bounds: Bounds::default(),
            sampling: Sampling::default(),
            script: Script::default(),
            stopped: None,
        }
    }

    /// Records one outcome for each input. If it `is_careful`, the instructions are separate.
    pub(crate) fn drive(
        mut self,
        engine: &mut dyn Emulator,
        is_careful: bool,
    ) -> Result<Completion, Error> {
        (self.sees_blocks, self.sees_each_instruction) =
            (engine.engine() == Engine::Unicorn, is_careful);
        while self.outcomes.len() < self.inputs.len() && self.completion == Completion::Complete {
            let done = self.outcomes.len();
            let stopped = self.run_until_failure(engine);
            let ram = &mut engine.guest().ram;
            self.progress.exclusive.restore(ram);
            match stopped {
                Ok(Some(failure)) => self.end_input(ram, Err(failure)),
                Ok(None) if self.outcomes.len() > done => {}
                Ok(None) => return Err(Error::Engine("the guest did not start".into())),
                Err(error) => {
                    // Puts memory back for the next run.
                    self.end_input(ram, Err(Failure::NotRun.into()));
                    return Err(error);
                }
            }
        }
        Ok(self.completion)
    }

    /// Returns the failure of the running input, if one is running.
    fn run_until_failure(&mut self, engine: &mut dyn Emulator) -> Result<Option<Failed>, Error> {
        engine.reset_processor()?;
        let mut entry = call_site(self.next_caller());
        loop {
            let failure = match engine.run(entry, self)? {
                Exit::Requested => return Ok(self.stopped.take()),
                _ if self.input.is_none() => return Ok(None),
                Exit::UndefinedInstruction { pc, set } => self.undefined(pc, set, None),
                Exit::Misaligned { pc } => self.misaligned(pc),
                Exit::Trap { kind, pc } => self.trap(kind, pc, None),
                Exit::Unable(why) => Failure::Unsupported(Unsupported::Qemu(why)).into(),
                Exit::Fault { access: Access::Fetch, address, .. } => {
                    // A call through the address of an undefined symbol goes on at its stub.
                    let image = self.plan.image;
                    self.progress.callback =
                        (0..CALLBACKS).find(|&it| callback_address(it) & !1 == address);
                    let import = image
                        .import_near(address)
                        .filter(|&it| image.import_address(it) == address);
                    match import.or(self.progress.callback.map(|_| Image::CALLBACK_IMPORT)) {
                        Some(index) if self.could_call_either_set() => {
                            entry = image.stub_address(index) | Encoding::Thumb.thumb_bit();
                            continue;
                        }
                        Some(index) => self.call_without_interworking(index),
                        None => self.bad_jump(address),
                    }
                }
                Exit::Fault { access, address, pc } => {
                    self.refused(Refused { access, address }, Accessor::Instruction(pc))
                }
            };
            return Ok(Some(failure));
        }
    }

    /// Accounts for a block of the running input, and does the host's part of it.
    ///
    /// A runtime's blocks cost little, since one soft-float remainder can take thousands of them.
    #[inline]
    fn step(&mut self, guest: &mut Guest, range: Range<u32>) -> Result<(), Failed> {
        let (image, start) = (self.plan.image, range.start);
        let is_runtime = image.runtime_code.contains(&start);
        self.spend(if is_runtime { 1 } else { range.len() as u64 }, start)?;
        self.progress.is_in_stub = start >= image.first_stub;
        if self.progress.is_in_stub {
            return image.import_with_stub(start).map_or(Ok(()), |it| self.call_import(guest, it));
        }
        if let Some(reason) = image.gap_in(&range) {
            return Err(Failure::Unsupported(reason.clone()).into());
        }
        let (block, is_new) =
            self.blocks.enter(image, range.clone(), || guest.cpu.instruction_set());
        if is_new {
            self.sample_block(guest, block);
        }
        self.progress.barriers |= block.barriers;
        let before = std::mem::replace(&mut self.progress.block, block);
        (self.progress.last_block, self.progress.accessing) = (start, None);
        if before.raises_sp {
            self.interrupt(guest, start);
        }
        if let Some((pc, needs)) = block.missing {
            return Err(self.undefined(pc, block.set, Some(needs)));
        }
        if block.hides_sp && !self.sees_each_instruction {
            self.completion = Completion::NeedsSeparateInstructions;
            return Err(Failure::NotRun.into());
        }
        if let Some(counts) = &mut self.extras.counts {
            *counts.entry(range).or_default() += 1;
        }
        Ok(())
    }

    /// Whether the world may be hostile once more.
    #[inline]
    fn take_liberty(&mut self, liberty: Liberty, at: Accessor) -> bool {
        let Some(&mut Allowance { limit, taken, .. }) = self.extras.allowance else { return true };
        let last = (taken + 1 == limit).then(|| Occasion { liberty, at: self.culprit(at) });
        if let Some(allowance) = self.extras.allowance.as_mut().filter(|_| taken < limit) {
            (allowance.taken, allowance.last) = (taken + 1, last);
        }
        taken < limit
    }

    fn stop_on_failure(&mut self, checked: Result<(), Failed>) -> ControlFlow<()> {
        let Err(failure) = checked else { return ControlFlow::Continue(()) };
        self.stopped = Some(failure);
        ControlFlow::Break(())
    }

    fn spend(&mut self, fuel: u64, pc: u32) -> Result<(), Failed> {
        self.progress.fuel = self.progress.fuel.checked_sub(fuel).ok_or_else(|| self.hang(pc))?;
        Ok(())
    }

    fn bad_jump(&self, address: u32) -> Failed {
        self.trap(TrapKind::BadJump, self.progress.last_block, Some(address))
    }

    /// The addresses of the running input's buffers.
    fn buffers(&self) -> impl Iterator<Item = Range<u32>> + use<'a> {
        let buffers = self.input.map_or(&[][..], |input| &input.buffers);
        buffers
            .iter()
            .enumerate()
            .map(|(index, bytes)| buffer_address(index)..buffer_address(index) + bytes.len() as u32)
    }

    /// What the function may write to, apart from its stack.
    fn own_memory(&self) -> impl Iterator<Item = Range<u32>> + use<'a> {
        self.buffers().chain(self.plan.globals.iter().cloned())
    }

    fn snapshot(&mut self, ram: &Ram) -> SnapshotRecord {
        let buffers = self.buffers().map(|range| &ram[range]);
        let globals = self.plan.globals.iter().map(|range| &ram[range.clone()]);
        self.outcomes.record_snapshot(buffers, globals)
    }
}

impl Host for Run<'_> {
    fn enter_block(&mut self, guest: &mut Guest, address: u32, size: u32) -> ControlFlow<()> {
        self.progress.exclusive.restore(&mut guest.ram);
        let stepped = if self.input.is_none() {
            match self.inputs.get(self.outcomes.len()) {
                Some(input) if page_of(address) == DRIVER => self.begin_input(guest, input),
                _ => return ControlFlow::Break(()),
            }
        } else if address == return_address(self.progress.caller) {
            self.finish_input(guest)
        } else if page_of(address) == DRIVER {
            Err(self.bad_jump(address))
        } else {
            self.step(guest, address..address + size)
        };
        self.stop_on_failure(stepped)
    }

    fn enter_instruction(&mut self, guest: &mut Guest, address: u32) {
        if self.input.is_some() && !self.progress.is_in_stub && self.progress.block.hides_sp {
            self.interrupt(guest, address);
        }
    }

    fn transfer(&mut self, guest: &mut Guest, transfer: Transfer) -> ControlFlow<()> {
        let checked = self.check_transfer(guest, transfer);
        self.count_transfer(guest);
        self.stop_on_failure(checked)
    }

    fn elapse(&mut self, guest: &mut Guest, pc: u32, instructions: u64) -> ControlFlow<()> {
        self.progress.exclusive.restore(&mut guest.ram);
        let spent = self.spend(4 * instructions, pc);
        self.stop_on_failure(spent)
    }

    fn open_page(&mut self, ram: &mut Ram, page: u32) -> Option<Page> {
        if let Some(rights) = self.memory.open_page(ram, self.plan.image, page) {
            let is_data = !STACK.contains(&page);
            let is_watched =
                self.sampling.watch >= if is_data { Watch::Data } else { Watch::Everything };
            return Some(Page { rights, physical: page, is_watched });
        }
        // Then an access to the wrong register is reported as that, and not as a wild one.
        let has_devices = self.input?.volatile.iter().filter_map(Volatile::device).next().is_some();
        let physical =
            (has_devices && is_free_address(page)).then(|| self.memory.devices.map(page))??;
        Some(Page { rights: Rights::Variable, physical, is_watched: true })
    }
}
