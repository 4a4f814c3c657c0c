//! Unicorn, set up to be fast and exact.
//!
//! There are three ways in: a hook at the start of each block, a hook before each access to a
//! [watched](watch) page, and a hook that fills Unicorn's TLB. The last stands in for an MMU. It
//! tells the [`Host`] which pages the guest touches, and it keeps data pages non-executable,
//! without which every store takes a slow path that looks for self-modifying code.
#![expect(unsafe_code, reason = "shares memory with the guest and calls Unicorn's batch API")]

mod model;
mod processor;
mod watch;

use std::ptr::{self, NonNull};

use foldcheck_arch::{ByteOrder, Cpu, Engine, Target};
use unicorn_engine::{
    Arch, Context, ControlType, HookType, MemType, Mode, Prot, RegisterARM, TlbEntry, TlbType,
    UcHookId, Unicorn, uc_ctl, uc_error, uc_version,
};

use self::model::Model;
use self::processor::Processor;
use super::guest::CPSR_BIG_ENDIAN;
use super::{Access, Exit, Guest, Host, Page, Ram, Rights};
use crate::layout::{DATA_START, PAGE, RAM};
use crate::link::Image;
use crate::{Error, TrapKind};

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

/// What the hooks share.
struct Shared {
    guest: Guest<Processor>,
    /// Set only during a run.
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
        // SAFETY: `Emulator::run` holds the host's exclusive borrow for as long as the pointer is
        // set, and hooks do not nest.
        Some((unsafe { host.as_mut() }, &mut self.guest))
    }
}

/// The CPU that stands in for a target's, if there is one.
pub(super) fn cpu_for(target: Target) -> Option<Cpu> {
    Model::for_target(target).map(|model| model.cpu)
}

pub(super) struct Emulator {
    unicorn: Unicorn<'static, Shared>,
    /// The processor as it was before any guest code ran.
    reset: Context,
    instruction_hook: Option<UcHookId>,
}

impl Emulator {
    pub(super) fn new(target: Target) -> Result<Self, Error> {
        // SAFETY: with null pointers it only returns a number.
        let [major, minor, patch, _] =
            unsafe { uc_version(ptr::null_mut(), ptr::null_mut()) }.to_be_bytes();
        if [major, minor, patch] != BUNDLED_VERSION {
            return Err(Error::Engine(format!(
                "this build links the system's Unicorn {major}.{minor}.{patch}; \
                 build again with UNICORN_NO_PKG_CONFIG=1 to use the bundled one"
            )));
        }
        let model = Model::for_target(target).ok_or_else(|| Error::engine(target))?;
        let ram = Ram::new(None, target.byte_order)?;
        let engine = Self::open(model, ram).map_err(Error::engine)?;
        match engine.unicorn.ctl_get_page_size().map_err(Error::engine)? {
            PAGE => Ok(engine),
            other => Err(Error::Engine(format!("Unicorn uses pages of {other} bytes"))),
        }
    }

    fn open(model: Model, ram: Ram) -> Result<Self, uc_error> {
        let memory = ram.start();
        let is_big_endian = ram.order == ByteOrder::Big;
        let guest = Guest { ram, cpu: Processor { handle: ptr::null_mut(), model } };
        let shared =
            Shared { guest, host: None, exit: None, awaits_offset: false, pieces_to_come: 0 };
        // `Mode::MCLASS` would replace the model with a Cortex-M33.
        let mode = if model.is_thumb_only() { Mode::THUMB } else { Mode::ARM };
        let mut unicorn = Unicorn::new_with_data(Arch::ARM, mode, shared)?;
        unicorn.get_data_mut().guest.cpu.handle = unicorn.get_handle();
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
        if is_big_endian {
            // Unicorn's big-endian modes take fewer models than obey this bit.
            let cpsr = unicorn.reg_read(RegisterARM::CPSR)?;
            unicorn.reg_write(RegisterARM::CPSR, cpsr | u64::from(CPSR_BIG_ENDIAN))?;
        }
        let reset = unicorn.context_init()?;
        Ok(Self { unicorn, reset, instruction_hook: None })
    }
}

impl super::Emulator for Emulator {
    fn engine(&self) -> Engine {
        Engine::Unicorn
    }

    fn load(&mut self, _: &Image) -> Result<(), Error> {
        self.forget_code()
    }

    /// The translator can assume nothing across a hook.
    fn separate_instructions(&mut self, separate: bool) -> Result<(), Error> {
        if let Some(hook) = self.instruction_hook.take() {
            self.unicorn.remove_hook(hook).map_err(Error::engine)?;
        }
        if separate {
            let hook = self.unicorn.add_code_hook(1, 0, on_instruction).map_err(Error::engine)?;
            self.instruction_hook = Some(hook);
        }
        self.forget_code()
    }

    fn guest(&mut self) -> &mut Guest {
        &mut self.unicorn.get_data_mut().guest
    }

    fn forget_code(&mut self) -> Result<(), Error> {
        self.unicorn.ctl_flush_tb().map_err(Error::engine)
    }

    fn reset_processor(&mut self) -> Result<(), Error> {
        self.unicorn.context_restore(&self.reset).map_err(Error::engine)
    }

    fn run(&mut self, entry: u32, host: &mut dyn Host) -> Result<Exit, Error> {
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
        let pc = shared.guest.cpu.program_counter();
        match (exit, status) {
            (Some(Exit::Fault { access: Access::Fetch, .. }), _) => {
                Ok(Exit::Fault { access: Access::Fetch, address: pc, pc })
            }
            (Some(fault @ Exit::Fault { .. }), _) => {
                // The TLB still sends that page to the decoy.
                self.guest().cpu.close_pages();
                Ok(fault)
            }
            (Some(exit), _) => Ok(exit),
            (None, Err(uc_error::INSN_INVALID)) => {
                Ok(Exit::UndefinedInstruction { pc, set: self.guest().cpu.instruction_set() })
            }
            (None, Ok(()) | Err(uc_error::EXCEPTION)) => {
                Ok(Exit::Trap { kind: TrapKind::Exception, pc })
            }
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
    let pc = unicorn.get_data().guest.cpu.program_counter();
    stop(
        unicorn,
        if number == DATA_ABORT {
            Exit::Misaligned { pc }
        } else {
            Exit::Trap { kind: TrapKind::Exception, pc }
        },
    );
}

fn on_tlb_miss(unicorn: &mut Unicorn<'_, Shared>, page: u64, kind: MemType) -> Option<TlbEntry> {
    let access = match kind {
        MemType::FETCH => Access::Fetch,
        MemType::WRITE => Access::Write,
        _ => Access::Read,
    };
    if access != Access::Fetch {
        unicorn.get_data_mut().guest.cpu.clear_it_state();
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

    let shared = unicorn.get_data_mut();
    let pc = shared.guest.cpu.program_counter();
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
