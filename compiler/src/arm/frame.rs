//! The layout of a stack frame. `sp` stays put between prologue and epilogue, so there is no frame
//! pointer.
//!
//! ```text
//!        incoming stack arguments
//!        saved core registers
//!        saved D registers
//!        padding
//!        allocas
//!        spill slots              near sp, since they are the most used
//! sp ->  outgoing stack arguments
//! ```

use super::abi::{SAVED_CORE, SAVED_FLOAT, STACK_ALIGN};
use super::inst::Reg;
use super::mir::Area;
use super::regalloc::Allocated;
use crate::{Fault, Options};

#[derive(Debug)]
pub(super) struct Frame {
    /// The [`Reg::bit`]s of the core registers to save.
    pub(super) saved_core: u16,
    /// The first D register to save, and how many.
    pub(super) saved_floats: Option<(Reg, u8)>,
    /// How far `sp` drops after they are saved.
    pub(super) bytes: u32,
    spills: u32,
    locals: u32,
    incoming: u32,
}

impl Frame {
    pub(super) fn new(function: &Allocated, options: &Options) -> Self {
        let link = if function.makes_calls { Reg::LR.bit() } else { 0 };
        let saved_core = function.core_used & SAVED_CORE | link;
        // `vpush` takes a range, so unused registers between used ones are saved too.
        let mut floats = function.float_used & SAVED_FLOAT;
        if options.has(Fault::AbiFloatsNotSaved) {
            floats = 0;
        }
        let saved_floats = floats.checked_ilog2().map(|last| {
            let first = floats.trailing_zeros();
            (Reg(first as u8), (last - first + 1) as u8)
        });
        let saved_bytes =
            4 * saved_core.count_ones() + saved_floats.map_or(0, |(_, count)| 8 * u32::from(count));

        let sizes = function.sizes;
        let spills = sizes.outgoing;
        let mut end = spills + sizes.spills;
        if sizes.locals > 0 {
            end = end.next_multiple_of(STACK_ALIGN);
        }
        let locals = end;
        let mut incoming = (locals + sizes.locals).next_multiple_of(4) + saved_bytes;
        if function.makes_calls || sizes.locals > 0 {
            incoming = incoming.next_multiple_of(STACK_ALIGN);
        }
        if options.has(Fault::AbiUnalignedSp) && function.makes_calls {
            incoming = (locals + sizes.locals).next_multiple_of(STACK_ALIGN) + saved_bytes;
        }
        Self { saved_core, saved_floats, bytes: incoming - saved_bytes, spills, locals, incoming }
    }

    /// The distance from `sp` to a place in an area.
    pub(super) fn offset(&self, area: Area, offset: i32) -> i32 {
        offset.wrapping_add_unsigned(match area {
            Area::Outgoing => 0,
            Area::Spills => self.spills,
            Area::Locals => self.locals,
            Area::Incoming => self.incoming,
        })
    }
}
