//! The state of the paused guest: its memory, which the host shares, and its registers.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::{c_int, c_void};
use std::ops::{Index, IndexMut, Range};
use std::ptr::NonNull;

use foldcheck_arch::InstructionSet;
use unicorn_engine::{
    ControlType, RegisterARM, uc_ctl, uc_engine, uc_error, uc_reg_read, uc_reg_read_batch,
    uc_reg_write, uc_reg_write_batch,
};

use super::model::Model;
use crate::layout::RAM;
use crate::registers::{Bank, Registers, S0};

const CPSR_THUMB: u32 = 1 << 5;
const CPSR_IT_STATE: u32 = 0x0600_fc00;
/// The rounding, flushing, NaN, half-precision and vector modes, and the trap enables.
const FPSCR_MODES: u32 = 0x07ff_9f00;

static CORE_IDS: [RegisterARM; 15] = {
    use RegisterARM::*;
    [R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, SP, LR]
};
static QUAD_IDS: [RegisterARM; 16] = {
    use RegisterARM::*;
    [Q0, Q1, Q2, Q3, Q4, Q5, Q6, Q7, Q8, Q9, Q10, Q11, Q12, Q13, Q14, Q15]
};
const _: () = assert!(size_of::<RegisterARM>() == size_of::<c_int>());

/// The guest's memory, indexed by ranges of guest addresses within [`RAM`].
pub(crate) struct Ram(pub(super) NonNull<[u8]>);

impl Ram {
    const LAYOUT: Layout = Layout::new::<[u8; (RAM.end - RAM.start) as usize]>();

    /// From the system, which provides zeroed pages only as they are touched. A program's own
    /// allocator may touch them all.
    pub(super) fn new() -> Option<Self> {
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { System.alloc_zeroed(Self::LAYOUT) })?;
        Some(Self(NonNull::slice_from_raw_parts(start, RAM.len())))
    }

    fn offsets(range: Range<u32>) -> Range<usize> {
        range.start.wrapping_sub(RAM.start) as usize..range.end.wrapping_sub(RAM.start) as usize
    }

    pub(crate) fn write(&mut self, address: u32, bytes: &[u8]) {
        self[address..address + bytes.len() as u32].copy_from_slice(bytes);
    }

    pub(crate) fn copy_within(&mut self, source: Range<u32>, destination: u32) {
        self[RAM].copy_within(Self::offsets(source), (destination - RAM.start) as usize);
    }
}

impl Index<Range<u32>> for Ram {
    type Output = [u8];

    fn index(&self, range: Range<u32>) -> &[u8] {
        // SAFETY: the allocation lives as long as `self`. The engine lends `self` out only while
        // the guest is paused, so the guest does not write during the borrow.
        unsafe { &self.0.as_ref()[Self::offsets(range)] }
    }
}

impl IndexMut<Range<u32>> for Ram {
    fn index_mut(&mut self, range: Range<u32>) -> &mut [u8] {
        // SAFETY: as in `index`.
        unsafe { &mut self.0.as_mut()[Self::offsets(range)] }
    }
}

impl Drop for Ram {
    fn drop(&mut self) {
        // SAFETY: this is the allocation that `new` made. Unicorn is closed before its user data,
        // which owns `self`, is dropped.
        unsafe { System.dealloc(self.0.as_ptr().cast(), Self::LAYOUT) };
    }
}

/// The memory and the registers of the paused guest.
pub(crate) struct Guest {
    pub(crate) ram: Ram,
    pub(super) handle: *mut uc_engine,
    pub(super) model: Model,
}

impl Guest {
    /// Copies the registers of `bank` with these numbers from the processor, if it has them.
    #[inline]
    pub(crate) fn read(&self, into: &mut Registers, bank: Bank, numbers: Range<usize>) {
        let (ids, mut slots, count) = self.batch(into.0.as_mut_ptr(), bank, numbers);
        // SAFETY: the handle is open, and each counted slot has room in `into` for its register.
        let status = unsafe { uc_reg_read_batch(self.handle, ids, slots.as_mut_ptr(), count) };
        debug_assert_eq!(status, uc_error::OK);
    }

    /// The reverse of [`Self::read`].
    #[inline]
    pub(crate) fn write(&mut self, from: &Registers, bank: Bank, numbers: Range<usize>) {
        let (ids, slots, count) = self.batch(from.0.as_ptr().cast_mut(), bank, numbers);
        // SAFETY: as in `read`; Unicorn only reads from the slots.
        let status = unsafe { uc_reg_write_batch(self.handle, ids, slots.as_ptr(), count) };
        debug_assert_eq!(status, uc_error::OK);
    }

    /// The arguments of Unicorn's batch calls. Their safe wrappers allocate, and lack quads.
    #[inline]
    fn batch(
        &self,
        registers: *mut u32,
        bank: Bank,
        numbers: Range<usize>,
    ) -> (*const c_int, [*mut c_void; 16], c_int) {
        let (ids, first_word, words) = match bank {
            Bank::Core => (&CORE_IDS[..], 0, 1),
            Bank::Quads => (&QUAD_IDS[..self.model.quads()], S0, 4),
        };
        let ids = ids.get(numbers.start..numbers.end.min(ids.len())).unwrap_or_default();
        let slot = |index| registers.wrapping_add(first_word + words * (numbers.start + index));
        (ids.as_ptr().cast(), std::array::from_fn(|index| slot(index).cast()), ids.len() as c_int)
    }

    /// Sets the condition flags from `junk`. The FPU, if included, also gets its default modes.
    pub(crate) fn scramble_flags(&mut self, junk: u32, with_vfp: bool) {
        let flags = match self.model.is_thumb_only() {
            true => RegisterARM::APSR_NZCVQG,
            false => RegisterARM::APSR,
        };
        self.write_word(flags, junk);
        if with_vfp && self.has_fpu() {
            self.write_word(RegisterARM::FPSCR, junk << 28);
        }
    }

    /// An earlier input may have left a Cortex-M's interrupts masked.
    pub(crate) fn unmask_interrupts(&mut self) {
        if self.model.is_thumb_only() {
            self.write_word(RegisterARM::PRIMASK, 0);
        }
    }

    /// Makes the guest ask for each page again.
    pub(crate) fn close_pages(&mut self) {
        let flush = ControlType(ControlType::TLB_FLUSH.0 | ControlType::IO_WRITE.0);
        // SAFETY: the handle is open, and this request takes no argument.
        let status = unsafe { uc_ctl(self.handle, flush) };
        debug_assert_eq!(status, uc_error::OK);
    }

    /// The bits of FPSCR that differ from the default modes.
    pub(crate) fn float_modes(&self) -> u32 {
        if self.has_fpu() { self.read_word(RegisterARM::FPSCR) & FPSCR_MODES } else { 0 }
    }

    pub(crate) fn has_fpu(&self) -> bool {
        self.model.cpu.has_fpu()
    }

    pub(crate) fn stack_pointer(&self) -> u32 {
        self.read_word(RegisterARM::SP)
    }

    pub(super) fn program_counter(&self) -> u32 {
        self.read_word(RegisterARM::PC)
    }

    pub(crate) fn instruction_set(&self) -> InstructionSet {
        match self.read_word(RegisterARM::CPSR) & CPSR_THUMB {
            0 => InstructionSet::Arm,
            _ => InstructionSet::Thumb,
        }
    }

    /// Before a hook, Unicorn stores the current instruction's IT state. Translated code expects to
    /// find it clear, and would otherwise run the next block as if it were conditional.
    pub(super) fn clear_it_state(&mut self) {
        let cpsr = self.read_word(RegisterARM::CPSR);
        if cpsr & CPSR_IT_STATE != 0 {
            self.write_word(RegisterARM::CPSR, cpsr & !CPSR_IT_STATE);
        }
    }

    fn read_word(&self, register: RegisterARM) -> u32 {
        let mut value = 0_u32;
        // SAFETY: the handle is open, and all callers name 32-bit registers.
        let status = unsafe { uc_reg_read(self.handle, register.into(), (&raw mut value).cast()) };
        debug_assert_eq!(status, uc_error::OK);
        value
    }

    fn write_word(&mut self, register: RegisterARM, value: u32) {
        // SAFETY: the handle is open, and all callers name 32-bit registers.
        let status =
            unsafe { uc_reg_write(self.handle, register.into(), (&raw const value).cast()) };
        debug_assert_eq!(status, uc_error::OK);
    }
}
