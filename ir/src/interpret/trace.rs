//! What a run read of its input, for those who look for better inputs.

use super::{Lane, Place, State};
use crate::{Align, Input, Scalar, Type};

/// A run of more reads is mostly a loop over one array.
const MAX_READS: usize = 512;

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A buffer or a writable global, though the run may have changed those bytes before.
    Memory(Place),
    /// This lane of what the call with this number returned.
    Reply(usize, usize),
}

/// One number that a run took from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Read {
    /// Where from.
    pub source: Source,
    /// As which type.
    pub scalar: Scalar,
    /// Its bits.
    pub bits: u128,
    /// Their order in memory.
    pub byte_order: crate::ByteOrder,
}

/// What one run needed of its input.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Its first reads, in order.
    pub reads: Vec<Read>,
    /// The last buffer that it wanted longer, and how long.
    pub overrun: Option<(usize, usize)>,
    /// The last number that it used as the address of data, and that is in no buffer.
    pub stray_pointer: Option<u128>,
    /// The same for a function, and no callback.
    pub stray_function: Option<u128>,
}

impl State {
    pub(super) fn trace_read(&mut self, source: Source, scalar: Scalar, bits: u128) {
        let Some(Trace { reads, .. }) = &mut self.trace else { return };
        let read = Read { source, scalar, bits, byte_order: self.memory.order };
        let is_wanted =
            reads.len() < MAX_READS || (scalar == Scalar::Ptr && reads.len() < 2 * MAX_READS);
        if is_wanted && !reads.iter().rev().take(16).any(|recent| *recent == read) {
            reads.push(read);
        }
    }

    pub(super) fn trace_load(&mut self, address: Lane, ty: Type, lanes: &[Lane]) {
        for (index, lane) in
            lanes.iter().enumerate().take(if self.trace.is_some() { usize::MAX } else { 0 })
        {
            let at =
                Lane { bits: address.bits + u128::from(ty.lane_bit_offset(index) / 8), ..address };
            if let Some((place, bits)) = self.memory.place(at).zip(lane.as_exact()) {
                self.trace_read(Source::Memory(place), ty.lane(index), bits);
            }
        }
    }

    /// Notes that the run wants so many bytes behind a pointer.
    #[inline(always)]
    pub(super) fn trace_reach(&mut self, pointer: Lane, size: u128) {
        if self.trace.is_some() && size > 0 {
            self.trace_exact_reach(pointer, size);
        }
    }

    #[cold]
    fn trace_exact_reach(&mut self, pointer: Lane, size: u128) {
        let (Some(trace), Some(address)) = (&mut self.trace, pointer.as_exact()) else { return };
        let distance = address.wrapping_sub(Input::buffer_address(0).into());
        let (index, end) = (distance >> 16, (distance & 0xffff).saturating_add(size));
        if self.memory.access(pointer, size, Align::BYTE, false).is_ok() {
            return;
        }
        if index < self.memory.buffer_count() as u128 && end <= Input::MAX_BUFFER_BYTES as u128 {
            trace.overrun = Some((index as usize, end as usize));
        } else if self.memory.object_of(self.memory.with_object(pointer)).is_none() {
            trace.stray_pointer = Some(address);
        }
    }
}
