//! What runs the code: Unicorn wherever it is right, and else QEMU.
//!
//! An engine only executes. It pauses the guest and calls a [`Host`], which plays the caller and
//! the callees and makes every check, so both engines give the same outcomes.

mod guest;
mod qemu;
mod ram;
mod unicorn;

use std::ops::ControlFlow;

use foldcheck_arch::{Cpu, Engine, FloatAbi, InstructionSet, Target};

pub(crate) use self::guest::{Guest, Processor};
pub use self::qemu::CHECKS_OFF_IN_QEMU;
pub(crate) use self::qemu::memory_file;
pub(crate) use self::ram::Ram;
use crate::link::Image;
use crate::profile::BlockCounts;
use crate::{Direction, Error, TrapKind};

/// The engine that runs a target's code.
pub fn engine_for(target: Target) -> Result<Engine, Error> {
    choose(target).map(|(engine, _)| engine)
}

/// Fails if no engine can run a target's code, or if the one that can is not installed.
pub fn check_target(target: Target) -> Result<(), Error> {
    match engine_for(target)? {
        Engine::Unicorn => Ok(()),
        Engine::Qemu => qemu::check_installed(target),
    }
}

/// The engine, and the CPU that its model stands for.
pub(crate) fn choose(target: Target) -> Result<(Engine, Cpu), Error> {
    if target.float_abi == FloatAbi::Hard && !target.has_float_registers() {
        return Err(Error::NoFpu(target.processor()));
    }
    let in_unicorn = unicorn::cpu_for(target).map(|cpu| (Engine::Unicorn, cpu));
    let in_qemu = qemu::cpu_for(target).map(|cpu| (Engine::Qemu, cpu));
    let mut able = in_unicorn.into_iter().chain(in_qemu);
    let chosen = able.find(|(engine, _)| target.engine.is_none_or(|wanted| wanted == *engine));
    chosen.ok_or_else(|| Error::NoModel { engine: target.engine, processor: target.processor() })
}

pub(crate) fn open(target: Target) -> Result<Box<dyn Emulator>, Error> {
    Ok(match engine_for(target)? {
        Engine::Unicorn => Box::new(unicorn::Emulator::new(target)?),
        Engine::Qemu => Box::new(qemu::Emulator::new(target)?),
    })
}

/// A running engine.
pub(crate) trait Emulator {
    fn engine(&self) -> Engine;

    fn guest(&mut self) -> &mut Guest;

    /// Takes up the code that has just been written to the guest's memory.
    fn load(&mut self, image: &Image) -> Result<(), Error>;

    /// Drops all translations, to free their memory.
    fn forget_code(&mut self) -> Result<(), Error>;

    /// Makes the engine assume nothing from one instruction to the next; or lets it again.
    fn separate_instructions(&mut self, separate: bool) -> Result<(), Error>;

    /// Makes an engine that does not show each block keep a [record](Self::take_counts) of the
    /// instructions that it runs; or lets it stop.
    fn count_instructions(&mut self, _counts: bool) {}

    /// What it has run since the last call, if it keeps a record.
    fn take_counts(&mut self) -> Result<Option<BlockCounts>, Error> {
        Ok(None)
    }

    /// Clears what a stopped guest may have left behind, such as half an IT block.
    fn reset_processor(&mut self) -> Result<(), Error>;

    /// Runs from `entry`, whose bit 0 selects Thumb.
    fn run(&mut self, entry: u32, host: &mut dyn Host) -> Result<Exit, Error>;
}

/// A load or store of up to 8 bytes that the guest is about to make.
#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub(crate) direction: Direction,
    /// In [`RAM`].
    pub(crate) address: u32,
    pub(crate) size: u32,
    /// The bytes that a store writes, the first one lowest.
    pub(crate) value: u64,
    pub(crate) pc: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    Fetch,
}

/// What a readable page allows besides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rights {
    Code,
    Constant,
    Variable,
}

impl Rights {
    pub(crate) fn allow(self, access: Access) -> bool {
        match access {
            Access::Read => true,
            Access::Write => self == Self::Variable,
            Access::Fetch => self == Self::Code,
        }
    }
}

/// A page that the guest may use.
pub(crate) struct Page {
    pub(crate) rights: Rights,
    /// Where in [`RAM`] its bytes are.
    pub(crate) physical: u32,
    /// Whether the host is shown each [`Transfer`] to or from it.
    pub(crate) is_watched: bool,
}

/// The host's side of a run. The guest is paused while these methods run.
pub(crate) trait Host {
    /// Called before each block of `size` bytes. QEMU shows only the driver, the stubs, and single
    /// instructions that it stops at.
    fn enter_block(&mut self, guest: &mut Guest, address: u32, size: u32) -> ControlFlow<()>;

    /// Called before each instruction, while they are [separate](Emulator::separate_instructions).
    fn enter_instruction(&mut self, guest: &mut Guest, address: u32);

    /// Called before each transfer to or from a watched page. The guest may still make it, and the
    /// rest of an IT block, after a `Break`.
    fn transfer(&mut self, guest: &mut Guest, transfer: Transfer) -> ControlFlow<()>;

    /// Says that so many instructions may have run unseen, up to `pc`.
    fn elapse(&mut self, guest: &mut Guest, pc: u32, instructions: u64) -> ControlFlow<()>;

    /// Called at least once for each page that is used after [`Processor::close_pages`].
    fn open_page(&mut self, ram: &mut Ram, page: u32) -> Option<Page>;
}

/// Why the guest stopped.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    /// The host asked for it.
    Requested,
    /// The host refused an access.
    Fault {
        access: Access,
        address: u32,
        pc: u32,
    },
    UndefinedInstruction {
        pc: u32,
        /// The instruction set that the processor was in.
        set: InstructionSet,
    },
    /// The model itself refused an address. Few do, and for few instructions.
    Misaligned {
        pc: u32,
    },
    Trap {
        kind: TrapKind,
        pc: u32,
    },
    /// The engine cannot go on, through no fault of the code.
    Unable(&'static str),
}
