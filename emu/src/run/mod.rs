//! Runs all inputs of one function without leaving the engine.
//!
//! Starting Unicorn costs far more than a typical call, so the guest loops over `blx lr` and the
//! block hook does the rest: before that instruction it sets up an input, after it it checks the
//! return, and at a stub it plays the callee. Only a failure stops the engine, which is then reset
//! and started on the next input.

mod callee;
mod caller;
mod diagnose;
mod plan;

use std::ops::{ControlFlow, Range};

pub(crate) use plan::Plan;

use crate::elf::Encoding;
use crate::engine::{Access, Engine, Exit, Guest, Host, Ram, Rights};
use crate::junk::Junk;
use crate::layout::{DRIVER, buffer_address, page_of};
use crate::memory::{Memory, Refused};
use crate::outcome::SnapshotRecord;
use crate::profile::BlockCounts;
use crate::registers::Registers;
use crate::{Error, Failure, Input, Outcomes, TrapKind};

/// `1: blx lr; b 1b` in ARM, then in Thumb. Calling through lr leaves all other registers free for
/// junk. The function is called in its own instruction set, so that any way to return works.
pub(crate) const DRIVER_CODE: [u32; 3] = [0xe12f_ff3e, 0xeaff_fffd, 0xe7fd_47f0];

/// Boxed to keep the results on the hot path small.
type Failed = Box<Failure>;

pub(crate) struct Run<'a> {
    plan: &'a Plan<'a>,
    memory: &'a mut Memory,
    inputs: &'a [Input<'a>],
    outcomes: &'a mut Outcomes,
    blocks: Option<&'a mut BlockCounts>,
    /// The driver's two instructions.
    call_address: u32,
    return_address: u32,
    /// The input that is running, if any.
    input: Option<&'a Input<'a>>,
    progress: Progress,
}

/// The state of the running input.
struct Progress {
    at_entry: Registers,
    /// The end of the incoming stack arguments.
    caller_frame: u32,
    junk: Junk,
    /// How many more bytes of code may run.
    fuel: u64,
    replies_used: usize,
    last_block: u32,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        plan: &'a Plan<'a>,
        memory: &'a mut Memory,
        inputs: &'a [Input<'a>],
        outcomes: &'a mut Outcomes,
        blocks: Option<&'a mut BlockCounts>,
    ) -> Self {
        let (call_address, return_address) = match plan.encoding {
            Encoding::Thumb => (DRIVER + 8, DRIVER + 10),
            _ => (DRIVER, DRIVER + 4),
        };
        let progress = Progress {
            at_entry: Registers::zeroed(),
            caller_frame: 0,
            junk: Junk::FIXED,
            fuel: 0,
            replies_used: 0,
            last_block: 0,
        };
        Self {
            plan,
            memory,
            inputs,
            outcomes,
            blocks,
            call_address,
            return_address,
            input: None,
            progress,
        }
    }

    /// Records one outcome for each input.
    pub(crate) fn drive(mut self, engine: &mut Engine) -> Result<(), Error> {
        while self.outcomes.len() < self.inputs.len() {
            let done = self.outcomes.len();
            let stopped = self.run_until_failure(engine);
            let ram = &mut engine.guest().ram;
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
        Ok(())
    }

    /// Returns the failure of the running input, unless a hook has recorded it already.
    fn run_until_failure(&mut self, engine: &mut Engine) -> Result<Option<Failed>, Error> {
        engine.reset_processor()?;
        let mut entry = self.call_address | self.plan.encoding.thumb_bit();
        loop {
            let failure = match engine.run(entry, self)? {
                Exit::Requested => return Ok(None),
                _ if self.input.is_none() => return Ok(None),
                Exit::UndefinedInstruction { pc, encoding } => self.undefined(pc, encoding),
                Exit::Exception { kind, pc } => self.trap(kind, pc, None),
                Exit::Fault { access: Access::Fetch, address, .. } => {
                    // A call through the address of an undefined symbol goes on at its stub.
                    let image = self.plan.image;
                    let import = image.import_near(address);
                    if let Some(index) = import.filter(|&i| image.import_address(i) == address) {
                        entry = image.stub_address(index) | Encoding::Thumb.thumb_bit();
                        continue;
                    }
                    self.bad_jump(address)
                }
                Exit::Fault { access, address, pc } => {
                    self.refused(Refused { access, address }, pc)
                }
            };
            return Ok(Some(failure));
        }
    }

    /// Accounts for a block of the running input, and does the host's part of it.
    ///
    /// A runtime's blocks cost little, since one soft-float remainder can take thousands of them.
    #[inline]
    fn step(&mut self, guest: &mut Guest, block: Range<u32>) -> Result<(), Failed> {
        let image = self.plan.image;
        let is_runtime = image.runtime_code.contains(&block.start);
        self.spend(if is_runtime { 1 } else { block.len() as u64 }, block.start)?;
        if let Some(import) = image.import_with_stub(block.start) {
            return self.call_import(guest, import);
        }
        if let Some(reason) = image.gap_in(&block) {
            return Err(Failure::Unsupported(reason.clone()).into());
        }
        self.progress.last_block = block.start;
        if let Some(blocks) = &mut self.blocks {
            *blocks.entry(block).or_default() += 1;
        }
        Ok(())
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
        let stepped = if self.input.is_none() {
            match self.inputs.get(self.outcomes.len()) {
                Some(input) if address == self.call_address => self.begin_input(guest, input),
                _ => return ControlFlow::Break(()),
            }
        } else if address == self.return_address {
            self.check_return(guest).map(|bits| self.end_input(&mut guest.ram, Ok(bits)))
        } else if page_of(address) == DRIVER {
            Err(self.bad_jump(address))
        } else {
            self.step(guest, address..address + size)
        };
        match stepped {
            Ok(()) => ControlFlow::Continue(()),
            Err(failure) => {
                self.end_input(&mut guest.ram, Err(failure));
                ControlFlow::Break(())
            }
        }
    }

    fn open_page(&mut self, ram: &mut Ram, page: u32) -> Option<Rights> {
        self.memory.open_page(ram, self.plan.image, page)
    }
}
