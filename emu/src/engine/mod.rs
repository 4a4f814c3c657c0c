//! Unicorn, set up to be fast and exact. All of the crate's `unsafe` code is in this module.
//!
//! There are three ways in: a hook at the start of each block, a hook before each access to a
//! [watched](watch) page, and a hook that fills Unicorn's TLB. The last stands in for an MMU. It
//! tells the [`Host`] which pages the guest touches, and it keeps data pages non-executable,
//! without which every store takes a slow path that looks for self-modifying code.
#![expect(unsafe_code, reason = "shares memory with the guest and calls Unicorn's batch API")]

mod guest;
mod model;
mod watch;

use std::ops::ControlFlow;
use std::ptr::{self, NonNull};

use foldcheck_arch::{InstructionSet, Target};
use unicorn_engine::{
    Arch, Context, ControlType, HookType, MemType, Mode, Prot, RegisterARM, TlbEntry, TlbType,
    UcHookId, Unicorn, uc_ctl, uc_error, uc_version,
};

pub(crate) use guest::{Guest, Ram};
pub use model::check_target;
pub(crate) use model::emulated_cpu;
pub(crate) use watch::Transfer;

use self::model::Model;
use crate::Error;
use crate::layout::{DATA_START, PAGE, RAM};

/// What the library in `unicorn-engine` 2.1.5 calls itself. This module depends on its internals,
/// and `cargo install` does not read the configuration that keeps a system's Unicorn out.
const BUNDLED_VERSION: [u8; 3] = [2, 1, 4];
/// A physical page without memory. A refused access is sent there, since the TLB hook learns only
/// the page, and the hook for unmapped memory learns the rest of the address.
const DECOY: u64 = 0x1000;
/// Unicorn's default is 1 GiB of address space. When the buffer is full, it translates afresh.
const TRANSLATION_BUFFER_BYTES: u32 = 16 << 20;
const FPEXC_ENABLE: u64 = 1 << 30;
const CONTROL_FP_ACTIVE: u64 = 1 << 2 | 1 << 3;
/// QEMU's number for a data abort. With the TLB hook, only misalignment raises one.
const DATA_ABORT: u32 = 4;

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
    /// Called before each block of `size` bytes.
    fn enter_block(&mut self, guest: &mut Guest, address: u32, size: u32) -> ControlFlow<()>;

    /// Called before each instruction, while they are [separate](Engine::separate_instructions).
    fn enter_instruction(&mut self, guest: &mut Guest, address: u32);

    /// Called before each transfer to or from a watched page. The guest may still make it, and the
    /// rest of an IT block, after a `Break`.
    fn transfer(&mut self, guest: &mut Guest, transfer: Transfer) -> ControlFlow<()>;

    /// Called at least once for each page that is used after [`Guest::close_pages`].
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
    Exception {
        pc: u32,
    },
}

/// What the hooks share.
struct Shared {
    guest: Guest,
    /// Set only during [`Engine::run`].
    host: Option<NonNull<dyn Host>>,
    /// The first reason to stop. The guest may go on to the end of an IT block.
    exit: Option<Exit>,
    /// Whether the fault in `exit` still lacks the low bits of its address.
    awaits_offset: bool,
    /// How many of the next watched accesses are only parts of the last.
    pieces_to_come: u32,
}

impl Shared {
    /// The host, unless the guest is already on its way out.
    fn host(&mut self) -> Option<(&mut dyn Host, &mut Guest)> {
        let mut host = self.host.filter(|_| self.exit.is_none())?;
        // SAFETY: `Engine::run` holds the host's exclusive borrow for as long as the pointer is
        // set, and hooks do not nest.
        Some((unsafe { host.as_mut() }, &mut self.guest))
    }
}

pub(crate) struct Engine {
    unicorn: Unicorn<'static, Shared>,
    /// The processor as it was before any guest code ran.
    reset: Context,
    instruction_hook: Option<UcHookId>,
}

impl Engine {
    pub(crate) fn new(target: Target) -> Result<Self, Error> {
        // SAFETY: with null pointers it only returns a number.
        let [major, minor, patch, _] =
            unsafe { uc_version(ptr::null_mut(), ptr::null_mut()) }.to_be_bytes();
        if [major, minor, patch] != BUNDLED_VERSION {
            return Err(Error::Engine(format!(
                "this build links the system's Unicorn {major}.{minor}.{patch}; \
                 build again with UNICORN_NO_PKG_CONFIG=1 to use the bundled one"
            )));
        }
        let model = Model::for_target(target)?;
        let ram = Ram::new().ok_or_else(|| {
            Error::Engine(format!(
                "cannot reserve {} MiB of address space; try fewer jobs",
                RAM.len() >> 20
            ))
        })?;
        let engine = Self::open(model, ram).map_err(Error::engine)?;
        match engine.unicorn.ctl_get_page_size().map_err(Error::engine)? {
            PAGE => Ok(engine),
            other => Err(Error::Engine(format!("Unicorn uses pages of {other} bytes"))),
        }
    }

    fn open(model: Model, ram: Ram) -> Result<Self, uc_error> {
        let memory = ram.0.cast::<u8>().as_ptr();
        let guest = Guest { ram, handle: ptr::null_mut(), model };
        let shared =
            Shared { guest, host: None, exit: None, awaits_offset: false, pieces_to_come: 0 };
        // `Mode::MCLASS` would replace the model with a Cortex-M33.
        let mode = if model.is_thumb_only() { Mode::THUMB } else { Mode::ARM };
        let mut unicorn = Unicorn::new_with_data(Arch::ARM, mode, shared)?;
        unicorn.get_data_mut().guest.handle = unicorn.get_handle();
        let set_size = ControlType(ControlType::TCG_BUFFER_SIZE.0 | ControlType::IO_WRITE.0);
        // SAFETY: the handle is open, and this request takes one 32-bit number.
        Result::from(unsafe { uc_ctl(unicorn.get_handle(), set_size, TRANSLATION_BUFFER_BYTES) })?;
        unicorn.ctl_set_cpu_model(model.id as i32)?;
        unicorn.ctl_set_page_size(PAGE)?;
        unicorn.ctl_set_tlb_type(TlbType::VIRTUAL)?;
        // With an empty list of exits, no address ends a run by accident.
        unicorn.ctl_exits_enable()?;

        for (area, rights) in [
            (RAM.start..DATA_START, Prot::READ | Prot::EXEC),
            (DATA_START..RAM.end, Prot::READ | Prot::WRITE),
        ] {
            let host = memory.wrapping_add((area.start - RAM.start) as usize).cast();
            // SAFETY: the area lies within `Ram`, which outlives Unicorn.
            unsafe { unicorn.mem_map_ptr(area.start.into(), area.len() as u64, rights, host) }?;
        }

        // A range that ends before it starts means every address.
        unicorn.add_block_hook(1, 0, on_block)?;
        unicorn.add_tlb_hook(1, 0, on_tlb_miss)?;
        watch::install(&mut unicorn)?;
        unicorn.add_intr_hook(on_exception)?;
        let unmapped = HookType::MEM_READ_UNMAPPED | HookType::MEM_WRITE_UNMAPPED;
        unicorn.add_mem_hook(unmapped, DECOY, DECOY + u64::from(PAGE - 1), on_decoy)?;
        // This hook never fires. Where code has one, Unicorn does not scan all its TLBs after
        // translating each block, which it does to catch stores to that code.
        let (start, end) = (RAM.start.into(), (DATA_START - 1).into());
        unicorn.add_mem_hook(HookType::MEM_FETCH_PROT, start, end, |_, _, _, _, _| false)?;

        if !model.is_thumb_only() {
            // TPIDRURO, the thread pointer.
            unicorn.reg_write(RegisterARM::C13_C0_3, crate::STATIC_BASE.into())?;
        }
        if model.cpu.has_fpu() {
            unicorn.reg_write(RegisterARM::FPEXC, FPEXC_ENABLE)?;
            if model.is_thumb_only() {
                // Or the first floating-point instruction of a run would reset the junk in FPSCR.
                // A secure processor needs SFPA beside FPCA, or a later block may reset live flags.
                unicorn.reg_write(RegisterARM::CONTROL, CONTROL_FP_ACTIVE)?;
            }
        }
        let reset = unicorn.context_init()?;
        Ok(Self { unicorn, reset, instruction_hook: None })
    }

    /// Puts a hook before every instruction, across which the translator can assume nothing; or
    /// takes it away.
    pub(crate) fn separate_instructions(&mut self, separate: bool) -> Result<(), Error> {
        if let Some(hook) = self.instruction_hook.take() {
            self.unicorn.remove_hook(hook).map_err(Error::engine)?;
        }
        if separate {
            let hook = self.unicorn.add_code_hook(1, 0, on_instruction).map_err(Error::engine)?;
            self.instruction_hook = Some(hook);
        }
        self.forget_code()
    }

    pub(crate) fn are_instructions_separate(&self) -> bool {
        self.instruction_hook.is_some()
    }

    pub(crate) fn guest(&mut self) -> &mut Guest {
        &mut self.unicorn.get_data_mut().guest
    }

    /// Drops all translations. Unicorn would run the old ones after the code has changed.
    pub(crate) fn forget_code(&mut self) -> Result<(), Error> {
        self.unicorn.ctl_flush_tb().map_err(Error::engine)
    }

    /// Clears what a stopped guest may have left behind, such as half an IT block.
    pub(crate) fn reset_processor(&mut self) -> Result<(), Error> {
        self.unicorn.context_restore(&self.reset).map_err(Error::engine)
    }

    /// Runs from `entry`, whose bit 0 selects Thumb.
    pub(crate) fn run(&mut self, entry: u32, host: &mut dyn Host) -> Result<Exit, Error> {
        // SAFETY: only the lifetime changes, and the pointer is removed before the borrow ends.
        let host = unsafe {
            std::mem::transmute::<NonNull<dyn Host + '_>, NonNull<dyn Host>>(NonNull::from(host))
        };
        self.unicorn.get_data_mut().host = Some(host);
        let status = self.unicorn.emu_start(entry.into(), 0, 0, 0);
        let shared = self.unicorn.get_data_mut();
        shared.host = None;
        (shared.awaits_offset, shared.pieces_to_come) = (false, 0);

        let exit = shared.exit.take();
        let pc = shared.guest.program_counter();
        match (exit, status) {
            (Some(Exit::Fault { access: Access::Fetch, .. }), _) => {
                Ok(Exit::Fault { access: Access::Fetch, address: pc, pc })
            }
            (Some(fault @ Exit::Fault { .. }), _) => {
                // The TLB still sends that page to the decoy.
                self.guest().close_pages();
                Ok(fault)
            }
            (Some(exit), _) => Ok(exit),
            (None, Err(uc_error::INSN_INVALID)) => {
                Ok(Exit::UndefinedInstruction { pc, set: self.guest().instruction_set() })
            }
            (None, Ok(()) | Err(uc_error::EXCEPTION)) => Ok(Exit::Exception { pc }),
            (None, Err(error)) => Err(Error::engine(error)),
        }
    }
}

fn stop(unicorn: &mut Unicorn<'_, Shared>, exit: Exit) {
    unicorn.get_data_mut().exit.get_or_insert(exit);
    let status = unicorn.emu_stop();
    debug_assert!(status.is_ok());
}

fn on_block(unicorn: &mut Unicorn<'_, Shared>, address: u64, size: u32) {
    let host = unicorn.get_data_mut().host();
    if host.is_none_or(|(host, guest)| host.enter_block(guest, address as u32, size).is_break()) {
        stop(unicorn, Exit::Requested);
    }
}

fn on_instruction(unicorn: &mut Unicorn<'_, Shared>, address: u64, _: u32) {
    if let Some((host, guest)) = unicorn.get_data_mut().host() {
        host.enter_instruction(guest, address as u32);
    }
}

fn on_exception(unicorn: &mut Unicorn<'_, Shared>, number: u32) {
    let pc = unicorn.get_data().guest.program_counter();
    stop(
        unicorn,
        if number == DATA_ABORT { Exit::Misaligned { pc } } else { Exit::Exception { pc } },
    );
}

fn on_tlb_miss(unicorn: &mut Unicorn<'_, Shared>, page: u64, kind: MemType) -> Option<TlbEntry> {
    let access = match kind {
        MemType::FETCH => Access::Fetch,
        MemType::WRITE => Access::Write,
        _ => Access::Read,
    };
    if access != Access::Fetch {
        unicorn.get_data_mut().guest.clear_it_state();
    }
    let (host, guest) = unicorn.get_data_mut().host()?;
    let open = host.open_page(&mut guest.ram, page as u32);
    if let Some(Page { rights, physical, is_watched }) =
        open.filter(|open| open.rights.allow(access))
    {
        let perms = match rights {
            // Code cannot run from there, so fetches and loads each get an entry of their own.
            Rights::Code if is_watched && access == Access::Fetch => Prot::EXEC,
            Rights::Code if is_watched => Prot::READ,
            Rights::Code => Prot::READ | Prot::EXEC,
            Rights::Constant => Prot::READ,
            Rights::Variable => Prot::READ | Prot::WRITE,
        };
        let twin = if is_watched && access != Access::Fetch { watch::WATCHED } else { 0 };
        return Some(TlbEntry { paddr: twin + u64::from(physical), perms });
    }

    let pc = guest.program_counter();
    let shared = unicorn.get_data_mut();
    shared.exit = Some(Exit::Fault { access, address: page as u32, pc });
    shared.awaits_offset = access != Access::Fetch;
    shared.awaits_offset.then_some(TlbEntry { paddr: DECOY, perms: Prot::READ | Prot::WRITE })
}

fn on_decoy(unicorn: &mut Unicorn<'_, Shared>, _: MemType, decoy: u64, _: usize, _: i64) -> bool {
    let shared = unicorn.get_data_mut();
    if std::mem::take(&mut shared.awaits_offset)
        && let Some(Exit::Fault { address, .. }) = &mut shared.exit
    {
        *address += (decoy - DECOY) as u32;
    }
    false
}
