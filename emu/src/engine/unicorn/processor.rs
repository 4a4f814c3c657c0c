//! Unicorn's registers.

use std::ffi::{c_int, c_void};
use std::ops::Range;

use foldcheck_arch::InstructionSet;
use unicorn_engine::{
    ControlType, RegisterARM, uc_ctl, uc_engine, uc_error, uc_reg_read, uc_reg_read_batch,
    uc_reg_write, uc_reg_write_batch,
};

use super::model::Model;
use crate::engine::guest::{self, CPSR_IT_STATE, CPSR_THUMB, FPSCR_MODES};
use crate::registers::{Bank, Registers, S0};

static CORE_IDS: [RegisterARM; 15] = {
    use RegisterARM::*;
    [R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, SP, LR]
};
static QUAD_IDS: [RegisterARM; 16] = {
    use RegisterARM::*;
    [Q0, Q1, Q2, Q3, Q4, Q5, Q6, Q7, Q8, Q9, Q10, Q11, Q12, Q13, Q14, Q15]
};
const _: () = assert!(size_of::<RegisterARM>() == size_of::<c_int>());

pub(super) struct Processor {
    pub(super) handle: *mut uc_engine,
    pub(super) model: Model,
}

impl guest::Processor for Processor {
    fn read(&self, into: &mut Registers, bank: Bank, numbers: Range<usize>) {
        let (ids, mut slots, count) = self.batch(into.0.as_mut_ptr(), bank, numbers);
        // SAFETY: the handle is open, and each counted slot has room in `into` for its register.
        let status = unsafe { uc_reg_read_batch(self.handle, ids, slots.as_mut_ptr(), count) };
        debug_assert_eq!(status, uc_error::OK);
    }

    fn write(&mut self, from: &Registers, bank: Bank, numbers: Range<usize>) {
        let (ids, slots, count) = self.batch(from.0.as_ptr().cast_mut(), bank, numbers);
        // SAFETY: as in `read`; Unicorn only reads from the slots.
        let status = unsafe { uc_reg_write_batch(self.handle, ids, slots.as_ptr(), count) };
        debug_assert_eq!(status, uc_error::OK);
    }

    fn scramble_flags(&mut self, junk: u32, with_vfp: bool) {
        let flags = match self.model.is_thumb_only() {
            true => RegisterARM::APSR_NZCVQG,
            false => RegisterARM::APSR,
        };
        self.write_word(flags, junk);
        if with_vfp && self.has_fpu() {
            self.write_word(RegisterARM::FPSCR, junk << 28);
        }
    }

    fn unmask_interrupts(&mut self) {
        if self.model.is_thumb_only() {
            self.write_word(RegisterARM::PRIMASK, 0);
        }
    }

    fn close_pages(&mut self) {
        let flush = ControlType(ControlType::TLB_FLUSH.0 | ControlType::IO_WRITE.0);
        // SAFETY: the handle is open, and this request takes no argument.
        let status = unsafe { uc_ctl(self.handle, flush) };
        debug_assert_eq!(status, uc_error::OK);
    }

    fn float_modes(&self) -> u32 {
        if self.has_fpu() { self.read_word(RegisterARM::FPSCR) & FPSCR_MODES } else { 0 }
    }

    fn has_fpu(&self) -> bool {
        self.model.cpu.has_fpu()
    }

    fn stack_pointer(&self) -> u32 {
        self.read_word(RegisterARM::SP)
    }

    fn instruction_set(&self) -> InstructionSet {
        match self.read_word(RegisterARM::CPSR) & CPSR_THUMB {
            0 => InstructionSet::Arm,
            _ => InstructionSet::Thumb,
        }
    }
}

impl Processor {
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

    pub(super) fn program_counter(&self) -> u32 {
        self.read_word(RegisterARM::PC)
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
