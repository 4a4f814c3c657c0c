//! QEMU's user mode as a child process, for what Unicorn lacks: ARMv8.1-M, MVE and half precision.
//!
//! One process serves a machine for thousands of functions. The guest's memory is shared, so the host
//! loads an object and plays the caller and the callees just as it does in Unicorn. In place of
//! hooks there are signals: an access to a closed [page](pages), a [breakpoint](breakpoints), and a
//! timer. A small [monitor] hands each to the host.

mod breakpoints;
mod context;
mod log;
mod monitor;
mod pages;
mod process;
mod step;

use std::fs::File;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::os::fd::AsFd;
use std::sync::{Mutex, PoisonError};

use foldcheck_arch::{ByteOrder, Cpu, Engine, Instruction, InstructionSet, Target};

use self::breakpoints::{Breakpoints, UNDEFINED};
use self::context::{Context, FRAME_BYTES, Signal};
use self::log::Log;
use self::monitor::{FRAME, HAS_MVE, SIGBUS, SIGILL, SIGNAL_STACK, SIGSEGV, SIGVTALRM};
use self::pages::Pages;
use self::process::Process;
pub(crate) use self::process::memory_file;
use super::{Access, Exit, Guest, Host, Processor, Ram};
use crate::driver::{DRIVER_CODE, call_site, return_address};
use crate::layout::{CODE, DRIVER, RAM, STACK, covers, page_of};
use crate::link::Image;
use crate::profile::BlockCounts;
use crate::registers::{LR, SP};
use crate::{Error, TrapKind};

/// What Unicorn checks and QEMU cannot, to follow "it does not check".
pub const CHECKS_OFF_IN_QEMU: &str = "loads from literal pools, interrupts between two accesses \
    to the stack, or which instruction returns to the other instruction set";

/// How many instructions a stop counts as, and a tick of the timer with no other stop before it.
/// QEMU runs many more in a tick, so slow code is not taken for a hang.
const INSTRUCTIONS_PER_STOP: u64 = 10;
const INSTRUCTIONS_PER_TICK: u64 = 100_000;
const DIED: Exit = Exit::Unable("its process died");

/// Its name for `-cpu`, and a CPU that has as much.
fn model(target: Target) -> (&'static str, Cpu) {
    if target.architecture.is_m_profile() {
        ("cortex-m55", Cpu::CORTEX_M55)
    } else {
        ("max", Cpu::CORTEX_A510)
    }
}

/// The CPU that stands in for a target's, if there is one.
pub(super) fn cpu_for(target: Target) -> Option<Cpu> {
    Some(model(target).1).filter(|cpu| cpu.runs(target.architecture, target.features))
}

/// Starts QEMU once for each model and byte order, to see that it works.
pub(super) fn check_installed(target: Target) -> Result<(), Error> {
    static WORKING: Mutex<Vec<(&str, ByteOrder)>> = Mutex::new(Vec::new());
    let mut working = WORKING.lock().unwrap_or_else(PoisonError::into_inner);
    let kind = (model(target).0, target.byte_order);
    if !working.contains(&kind) {
        Emulator::new(target)?;
        working.push(kind);
    }
    Ok(())
}

fn requested(flow: ControlFlow<()>) -> ControlFlow<Exit> {
    flow.map_break(|()| Exit::Requested)
}

pub(super) struct Emulator {
    target: Target,
    /// It backs the guest's memory.
    memory: File,
    /// `None` once it has died.
    process: Option<Process>,
    counts_instructions: bool,
    /// That of the process, if it counts.
    log: Option<Log>,
    guest: Guest<Context>,
    pages: Pages,
    breakpoints: Breakpoints,
    code: Range<u32>,
    /// The stubs of the imports.
    stubs: Range<u32>,
    /// The address and the value of each byte that the last exclusive load has read.
    reservation: Vec<(u32, u8)>,
    /// Whether the guest may have stopped within a VPT block.
    was_cut_short: bool,
}

impl Emulator {
    pub(super) fn new(target: Target) -> Result<Self, Error> {
        let memory = memory_file().map_err(Error::engine)?;
        memory.set_len(RAM.len() as u64).map_err(Error::engine)?;
        let mut ram = Ram::new(Some(memory.as_fd()), target.byte_order)?;
        ram.write_word(HAS_MVE, target.architecture.is_m_profile().into());
        Ok(Self {
            target,
            process: Some(Process::start(target, model(target).0, &memory, &[])?),
            counts_instructions: false,
            log: None,
            memory,
            guest: Guest { ram, cpu: Context::new(target) },
            pages: Pages::default(),
            breakpoints: Breakpoints::default(),
            code: CODE.start..CODE.start,
            stubs: 0..0,
            reservation: Vec::new(),
            was_cut_short: false,
        })
    }

    /// Where the signal's frame is. Wild code could have changed that word.
    fn frame(&self) -> ControlFlow<Exit, u32> {
        let frame = self.guest.ram.word(FRAME);
        if covers(&SIGNAL_STACK, &(frame..frame.saturating_add(FRAME_BYTES))) {
            Continue(frame)
        } else {
            Break(DIED)
        }
    }

    /// Lets QEMU run to the next signal.
    fn resume(&mut self) -> ControlFlow<Exit, Signal> {
        let (frame, mut process) = (self.frame(), self.process.take());
        self.guest.cpu.store(&mut self.guest.ram, frame?);
        self.pages.post(&mut self.guest.ram);
        if process.as_mut().is_none_or(|process| process.resume().is_err()) {
            return Break(DIED);
        }
        let frame = self.frame()?;
        self.process = process;
        Continue(self.guest.cpu.load(&self.guest.ram, frame))
    }

    /// Runs until there is a reason to stop.
    fn execute(&mut self, host: &mut dyn Host) -> ControlFlow<Exit, std::convert::Infallible> {
        let mut has_ticked = false;
        loop {
            self.play_driver_and_stubs(host)?;
            if std::mem::take(&mut self.guest.cpu.has_closed_pages) {
                self.pages.refresh(host, &mut self.guest.ram);
            }
            self.was_cut_short = true;
            let signal = self.resume()?;
            let (pc, is_tick) = (self.guest.cpu.pc(), signal.number == SIGVTALRM);
            if !self.is_played(pc) {
                self.handle(signal, host)?;
            }
            let is_whole_tick = std::mem::replace(&mut has_ticked, is_tick) && is_tick;
            let elapsed = if is_whole_tick { INSTRUCTIONS_PER_TICK } else { INSTRUCTIONS_PER_STOP };
            requested(host.elapse(&mut self.guest, pc, elapsed))?;
        }
    }

    fn is_played(&self, pc: u32) -> bool {
        page_of(pc) == DRIVER || self.stubs.contains(&pc)
    }

    /// Shows the host those blocks, and does what their code would.
    fn play_driver_and_stubs(&mut self, host: &mut dyn Host) -> ControlFlow<Exit> {
        while self.is_played(self.guest.cpu.pc()) {
            let (pc, set) = (self.guest.cpu.pc(), self.guest.cpu.instruction_set());
            self.was_cut_short = false;
            if self.stubs.contains(&pc) {
                self.show_call(host)?;
            }
            requested(host.enter_block(&mut self.guest, pc, 4))?;
            let (ram, words) = (&self.guest.ram, &mut self.guest.cpu.registers.0);
            let next = if self.stubs.contains(&pc) && STACK.contains(&words[SP]) {
                words[SP] += 4;
                ram.word(words[SP] - 4)
            } else if pc == call_site(set) & !1 {
                std::mem::replace(&mut words[LR], return_address(set) | call_site(set) & 1)
            } else {
                words[0]
            };
            self.guest.cpu.jump(next);
        }
        Continue(())
    }

    /// Shows the host the instruction that lr says has made a call.
    fn show_call(&mut self, host: &mut dyn Host) -> ControlFlow<Exit> {
        let cpu = &mut self.guest.cpu;
        let (stub, after) = (
            cpu.pc() | u32::from(cpu.instruction_set() == InstructionSet::Thumb),
            cpu.registers.0[LR],
        );
        let end = after & !1;
        if !(CODE.start + 4..=self.stubs.start).contains(&end) {
            return Continue(());
        }
        // Only `blx` to a register has two bytes.
        let size = if after & 1 == 1 && self.guest.ram[end - 1..end] == [0x47] { 2 } else { 4 };
        cpu.jump(after - size);
        let flow = host.enter_block(&mut self.guest, end - size, size);
        self.guest.cpu.jump(stub);
        requested(flow)
    }

    fn handle(
        &mut self,
        Signal { number, address }: Signal,
        host: &mut dyn Host,
    ) -> ControlFlow<Exit> {
        let (pc, set) = (self.guest.cpu.pc(), self.guest.cpu.instruction_set());
        let code = self.code.contains(&pc).then(|| &self.guest.ram[pc..self.code.end]);
        let instruction = code.and_then(|code| Instruction::fetch(code, set));
        match (number, instruction) {
            (SIGVTALRM, _) => Continue(()),
            (_, None) => Break(Exit::Fault { access: Access::Fetch, address: pc, pc }),
            (SIGSEGV, _) if self.pages.open(host, &mut self.guest.ram, address) => Continue(()),
            (SIGSEGV, Some(instruction)) => self.step(instruction, host),
            (SIGILL, _) => match self.breakpoints.at(pc).filter(|it| it.set() == set) {
                Some(instruction) => self.step(instruction, host),
                None => Break(Exit::UndefinedInstruction { pc, set }),
            },
            (SIGBUS, Some(instruction)) => {
                // The host can say more, if it knows the rule.
                self.step(instruction, host)?;
                Break(Exit::Misaligned { pc })
            }
            _ => Break(Exit::Trap { kind: TrapKind::Exception, pc }),
        }
    }
}

impl super::Emulator for Emulator {
    fn engine(&self) -> Engine {
        Engine::Qemu
    }

    fn guest(&mut self) -> &mut Guest {
        &mut self.guest
    }

    fn load(&mut self, image: &Image) -> Result<(), Error> {
        let ram = &mut self.guest.ram;
        ram.write(DRIVER, DRIVER_CODE.map(|_| UNDEFINED).as_flattened());
        self.breakpoints = Breakpoints::plant(image, self.target, ram);
        self.code = image.code.range();
        self.stubs = image.first_stub..image.stub_address(image.imports.len());
        self.pages.reset(self.code.end);
        Ok(())
    }

    /// QEMU would not use that memory again. It is freed when the machine starts a new process.
    fn forget_code(&mut self) -> Result<(), Error> {
        Ok(())
    }

    fn separate_instructions(&mut self, _: bool) -> Result<(), Error> {
        Ok(())
    }

    fn count_instructions(&mut self, counts: bool) {
        if std::mem::replace(&mut self.counts_instructions, counts) != counts {
            self.process = None;
        }
    }

    fn take_counts(&mut self) -> Result<Option<BlockCounts>, Error> {
        self.log.as_mut().map(Log::take).transpose().map_err(Error::engine)
    }

    fn reset_processor(&mut self) -> Result<(), Error> {
        const LONGEST_VPT_BLOCK: usize = 4;
        self.guest.cpu = Context::new(self.target);
        self.reservation.clear();
        if std::mem::take(&mut self.was_cut_short) && self.target.architecture.is_m_profile() {
            (0..LONGEST_VPT_BLOCK).for_each(|_| _ = self.take_predicate());
        }
        if self.process.is_none() {
            self.log =
                self.counts_instructions.then(Log::new).transpose().map_err(Error::engine)?;
            let arguments = self.log.as_ref().map(Log::arguments).unwrap_or_default();
            self.process =
                Some(Process::start(self.target, model(self.target).0, &self.memory, &arguments)?);
            self.pages.reset(self.code.end);
        }
        Ok(())
    }

    fn run(&mut self, entry: u32, host: &mut dyn Host) -> Result<Exit, Error> {
        self.guest.cpu.jump(entry);
        let Break(exit) = self.execute(host);
        Ok(exit)
    }
}
