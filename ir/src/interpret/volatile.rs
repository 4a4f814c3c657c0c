//! Volatile loads and stores, which a build must make as the program does.
//!
//! A load of a device register always sees a new value. So may a load of memory, but only of bytes
//! that no plain access touches: a compiler may assume that those keep their value, and the
//! emulator could not tell the two kinds of load apart. A run that finds out too late is repeated
//! with memory left alone.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::cells::{self, Cell};
use super::footprint::{Extent, Object};
use super::{Dropped, Lane, Run, State, promises, speculation};
use crate::{Align, Global, Input, Module, Promises, Rng, Scalar, Type};

/// A wider access is no event: it counts as a plain one.
const MAX_BYTES: usize = 16;

/// What a volatile access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VolatilePlace {
    /// An object, at an offset.
    Object(Object, u32),
    /// A device register, at this address.
    Device(u32),
    /// An alloca or a constant, whose address only the compiler knows.
    Private,
}

/// What a volatile access does. Values are the bytes of memory, the first one lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VolatileEffect {
    /// It loads.
    Load {
        /// What the bytes change to just before, if they do.
        reading: Option<u64>,
    },
    /// It stores.
    Store {
        /// The value, with zeros for unspecified bits.
        bits: u128,
        /// The bits that are specified.
        known: u128,
    },
}

/// One volatile load or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VolatileAccess {
    /// How many [calls](super::Behaviour::calls) come before it.
    pub calls_before: usize,
    /// Where it is.
    pub place: VolatilePlace,
    /// Its size in bytes.
    pub size: u32,
    /// Whether every ARM processor can make it at once, so that it must not be split or merged.
    pub is_single: bool,
    /// What it does.
    pub effect: VolatileEffect,
}

/// What a run keeps about volatile accesses.
#[derive(Default)]
pub(super) struct Volatiles {
    pub(super) accesses: Vec<VolatileAccess>,
    /// Those of the input that are left, the next one last.
    readings: Vec<u64>,
    /// The memory that has taken a reading.
    pub(super) changed: Vec<Extent>,
    /// Whether memory takes none.
    pub(super) is_steady: bool,
    /// By global: whether the run has accessed it as volatile.
    is_accessed: SecondaryMap<Global, bool>,
    is_polled: SecondaryMap<Global, bool>,
    plain_reads: SecondaryMap<Global, Vec<Range<u32>>>,
}

impl Volatiles {
    pub(super) fn new(module: &Module) -> Self {
        let mut ops = module.functions.values().flat_map(|function| function.all_ops());
        if module.globals.is_empty() || !ops.any(|(_, op)| op.is_volatile()) {
            return Self::default();
        }
        let is_polled = speculation::polled(module);
        Self { is_polled, plain_reads: speculation::plain_reads(module), ..Self::default() }
    }

    pub(super) fn reset(&mut self, input: &Input) {
        self.accesses.clear();
        self.changed.clear();
        self.is_accessed.clear();
        self.readings.clear();
        self.readings.extend(input.readings.iter().rev());
    }

    /// The bytes of a global of this size that plain loads of a correct build may read.
    pub(super) fn readable_part(&self, global: Global, size: u32) -> Option<Range<u32>> {
        if !self.is_accessed[global] && !self.is_polled[global] {
            return Some(0..size);
        }
        let reads = self.plain_reads[global].iter().cloned();
        reads.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end))
    }

    /// The next reading, if these bytes may take one.
    fn reading_for(&mut self, extent: Extent) -> Option<u64> {
        let is_read_plainly = matches!(extent.object, Object::Global(global)
        if self.plain_reads[global].iter().any(|bytes| {
            extent.overlaps(&Extent { object: extent.object, bytes: bytes.clone() })
        }));
        let reading = (!self.is_steady && !is_read_plainly).then(|| self.readings.pop())??;
        self.changed.push(extent);
        Some(reading)
    }
}

/// Whether every ARM processor has a load and a store of this type and alignment.
fn is_single(ty: Type, align: Align) -> bool {
    ty.is_scalar() && matches!(ty.total_bits(), 8 | 16 | 32) && align.bytes() >= ty.store_size()
}

fn stored(cells: &[Cell]) -> VolatileEffect {
    let (mut bits, mut known) = ([0; MAX_BYTES], [0; MAX_BYTES]);
    for (index, byte) in cells::expected(cells).take(MAX_BYTES).enumerate() {
        (bits[index], known[index]) = (byte.bits, byte.known);
    }
    VolatileEffect::Store { bits: u128::from_le_bytes(bits), known: u128::from_le_bytes(known) }
}

impl State {
    /// The address of a device register, if a volatile access is to one.
    pub(super) fn device(&self, pointer: Lane, ty: Type, align: Align) -> Run<Option<u32>> {
        let is_register =
            ty.is_scalar() && ty.total_bits().is_multiple_of(8) && ty.total_bits() <= 64;
        let address = pointer.as_number().map(|address| address as u32).filter(|&first| {
            let last = first.saturating_add(ty.store_size().saturating_sub(1));
            Input::is_device_address(first) && Input::is_device_address(last)
        });
        match address {
            Some(_) if !is_register => Err(Dropped::WideDevice),
            Some(address) if !address.is_multiple_of(align.bytes()) => Err(Dropped::MISALIGNED),
            _ => Ok(address),
        }
    }

    pub(super) fn load_device(
        &mut self,
        address: u32,
        ty: Type,
        align: Align,
        promises: &Promises,
    ) -> Lane {
        let number = self.volatiles.accesses.len() as u64;
        let reading = self.volatiles.readings.pop();
        let reading = reading.unwrap_or_else(|| Rng::stream(!self.seed, number).bits());
        let reading = self.fitted_reading(reading, ty, promises);
        let effect = VolatileEffect::Load { reading: Some(self.in_memory(reading, ty)) };
        self.record_volatile(VolatilePlace::Device(address), ty, align, effect);
        Lane::exact(reading.into())
    }

    pub(super) fn store_device(&mut self, address: u32, ty: Type, align: Align, value: Lane) {
        let mut cells = [Cell::UNDEF; 8];
        let cells = &mut cells[..ty.store_size() as usize];
        cells::write(cells, ty, &[value], self.memory.order);
        self.record_volatile(VolatilePlace::Device(address), ty, align, stored(cells));
    }

    /// Comes before the cells are read, since it may change them.
    pub(super) fn begin_volatile_load(
        &mut self,
        range: Range<usize>,
        ty: Type,
        align: Align,
        promises: &Promises,
    ) {
        let may_change = is_single(ty, align)
            && ty.element() != Scalar::Ptr
            && self.memory.cells()[range.clone()].iter().all(|cell| cell.is_plain_data());
        let extent = self.memory.extent(&range).filter(|_| may_change);
        let reading = extent.and_then(|extent| self.volatiles.reading_for(extent));
        let reading = reading.map(|it| self.in_memory(self.fitted_reading(it, ty, promises), ty));
        if let Some(reading) = reading {
            cells::write_bytes(&mut self.memory.cells()[range.clone()], &reading.to_le_bytes());
        }
        self.record_in_memory(range, ty, align, VolatileEffect::Load { reading });
    }

    /// Comes after the cells are written.
    pub(super) fn end_volatile_store(&mut self, range: Range<usize>, ty: Type, align: Align) {
        let effect = stored(&self.memory.cells()[range.clone()]);
        self.record_in_memory(range, ty, align, effect);
    }

    /// The bytes of a number in memory, the first one lowest.
    fn in_memory(&self, bits: u64, ty: Type) -> u64 {
        self.memory.order.read(&bits.to_le_bytes()[..ty.store_size() as usize]) as u64
    }

    fn fitted_reading(&self, reading: u64, ty: Type, promises: &Promises) -> u64 {
        promises::fitted(
            &self.memory,
            promises,
            ty.element(),
            u128::from(reading) & ty.width().mask(),
        ) as u64
    }

    fn record_in_memory(
        &mut self,
        range: Range<usize>,
        ty: Type,
        align: Align,
        effect: VolatileEffect,
    ) {
        let Some(extent) = self.memory.extent(&range) else {
            // Any access of the same width may be this one, so its pieces would prove nothing.
            if is_single(ty, align) {
                self.record_volatile(VolatilePlace::Private, ty, align, effect);
            }
            return;
        };
        if let Object::Global(global) = extent.object {
            self.volatiles.is_accessed[global] = true;
        }
        // The LangRef does not say in which pieces such an access is made, or how often each.
        if !is_single(ty, align) {
            self.track(&range, align, matches!(effect, VolatileEffect::Store { .. }));
        }
        if !ty.is_aggregate() && range.len() <= MAX_BYTES {
            let place = VolatilePlace::Object(extent.object, extent.bytes.start);
            self.record_volatile(place, ty, align, effect);
        }
    }

    fn record_volatile(
        &mut self,
        place: VolatilePlace,
        ty: Type,
        align: Align,
        effect: VolatileEffect,
    ) {
        self.volatiles.accesses.push(VolatileAccess {
            calls_before: self.calls.len(),
            place,
            size: ty.store_size(),
            is_single: is_single(ty, align),
            effect,
        });
    }
}
