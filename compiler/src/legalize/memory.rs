//! Allocas, loads and stores.
//!
//! ARMv7 loads and stores halfwords and words at any address, but VFP registers only at multiples
//! of four, so a float that may be misaligned moves as an integer. No access is ever wider than
//! the source's: the next byte may be unmapped, or someone else's.

use foldcheck_ir::{Align, Scalar, Type};

use super::builder::{Builder, Lane, Lanes};
use crate::Problem;
use crate::lir::{IntOp, Op, Sign, Ty};

/// The stack pointer's alignment, and so the most that a place in the frame can promise.
const STACK_ALIGN: u32 = 8;
/// Far more than any stack, and little enough that offsets in a frame cannot overflow.
const MAX_LOCAL_BYTES: u32 = 1 << 28;

/// Where and how a load or a store touches memory.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) address: Lane,
    pub(super) align: Align,
    pub(super) volatile: bool,
}

/// Whether each lane starts on a byte and fills a legal type, so that it can move by itself.
fn has_whole_lanes(ty: Type) -> bool {
    let (bits, legal) = (ty.width().bits(), Ty::holding(ty.element()));
    bits == legal.bits() && (ty.is_scalar() || legal != Ty::I1)
}

/// The offsets and types of the fewest accesses that cover `bytes` exactly.
fn chunks(bytes: u32) -> impl Iterator<Item = (u32, Scalar)> {
    let words = (0..bytes / 4).map(|index| (4 * index, Scalar::I32));
    let half = (bytes & 2 != 0).then_some((bytes & !3, Scalar::I16));
    let byte = (bytes & 1 != 0).then_some((bytes & !1, Scalar::I8));
    words.chain(half).chain(byte)
}

impl Builder {
    /// An over-aligned alloca gets room to spare and rounds its own address, so that the frame
    /// needs neither realignment nor a frame pointer.
    pub(super) fn alloca(&mut self, size: u32, align: Align) -> Result<Lane, Problem> {
        let slack = align.bytes().saturating_sub(STACK_ALIGN);
        let start = self.function.local_bytes.next_multiple_of(align.bytes().min(STACK_ALIGN));
        let end = start.saturating_add(slack).saturating_add(size.max(1));
        if end > MAX_LOCAL_BYTES {
            return Err(Problem::FrameTooLarge { limit: MAX_LOCAL_BYTES });
        }
        self.function.local_bytes = end;
        let latest = self.unplaced(Scalar::Ptr, Op::Local((start + slack) as i32));
        if slack == 0 {
            return Ok(latest);
        }
        Ok(self.int_imm(IntOp::And, latest, align.bytes().wrapping_neg().into()))
    }

    /// `address + bytes`, in a form that selection can put in an addressing mode.
    pub(super) fn offset(&mut self, address: Lane, bytes: u32) -> Lane {
        let further = |offset: i32| offset.wrapping_add_unsigned(bytes);
        let op = self.function.op(address.value);
        if bytes == 0 {
            address
        } else if let Op::Local(offset) = *op {
            self.unplaced(address.ty, Op::Local(further(offset)))
        } else if let Op::Global(global, offset) = *op {
            self.unplaced(address.ty, Op::Global(global, further(offset)))
        } else {
            let (value, offset) = self.function.base_and_offset(address.value);
            self.int_imm(IntOp::Add, Lane { value, ..address }, further(offset) as u128)
        }
    }

    fn access_at(&mut self, access: Access, bytes: u32) -> Access {
        let address = self.offset(access.address, bytes);
        Access { address, align: access.align.at_offset(bytes), ..access }
    }

    pub(super) fn load(&mut self, ty: Type, access: Access) -> Lanes {
        if !ty.is_aggregate() && !has_whole_lanes(ty) {
            let chunks = chunks(ty.store_size()).map(|(offset, ty)| {
                let access = self.access_at(access, offset);
                self.load_legal(ty, access)
            });
            let chunks: Lanes = chunks.collect();
            let words = self.pack(&chunks);
            return self.unpack(&words, ty);
        }
        let mut row = Lanes::new();
        for (index, lane) in ty.lanes().enumerate() {
            let access = self.access_at(access, ty.lane_bit_offset(index) / 8);
            if ty.is_aggregate() {
                row.extend(self.load(lane.into(), access));
            } else {
                row.push(self.load_legal(lane, access));
            }
        }
        row
    }

    pub(super) fn store(&mut self, ty: Type, row: &[Lane], access: Access) {
        if !ty.is_aggregate() && !has_whole_lanes(ty) {
            let words = self.pack(row);
            for (offset, ty) in chunks(ty.store_size()) {
                let word = words[offset as usize / 4];
                let shifted = self.shift_right(Sign::Unsigned, word, offset % 4 * 8);
                let (chunk, access) = (self.trunc(shifted, ty), self.access_at(access, offset));
                self.store_legal(chunk, access);
            }
            return;
        }
        for (index, &lane) in row.iter().enumerate() {
            let access = self.access_at(access, ty.lane_bit_offset(index) / 8);
            if ty.is_aggregate() {
                self.store(lane.ty.into(), &[lane], access);
            } else {
                self.store_legal(lane, access);
            }
        }
    }

    fn load_legal(&mut self, ty: Scalar, Access { address, align, volatile }: Access) -> Lane {
        let moved = if align.bytes() < 4 { Scalar::Int(ty.width()) } else { ty };
        let lane = self.push(moved, Op::Load { address: address.value, volatile });
        self.bitcast(lane, ty)
    }

    fn store_legal(&mut self, lane: Lane, Access { address, align, .. }: Access) {
        let moved = if align.bytes() < 4 { self.bitcast_to_int(lane) } else { lane };
        self.push_effect(Op::Store { address: address.value, value: moved.value });
    }
}
