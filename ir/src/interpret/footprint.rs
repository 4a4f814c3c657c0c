//! Which bytes of the globals and buffers a correct build may touch, apart from its volatile
//! accesses.
//!
//! It may write what the run writes: another thread could see any other store. It may read what is
//! sure to be there. That is all of a global, but of a buffer only what lies between the bytes that
//! the run uses, since the caller's object may be no larger.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{Align, Global};

/// Memory that outlives the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Object {
    /// A writable global.
    Global(Global),
    /// A buffer of the input.
    Buffer(usize),
}

/// Some bytes of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The object.
    pub object: Object,
    /// Counted from its start.
    pub bytes: Range<u32>,
}

impl Extent {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.object == other.object
            && self.bytes.start < other.bytes.end
            && other.bytes.start < self.bytes.end
    }

    /// Grows over `other`, if that is in the same object and at most `gap` bytes away.
    fn absorb(&mut self, other: &Self, gap: u32) -> bool {
        let (own, theirs) = (&mut self.bytes, &other.bytes);
        let is_near = self.object == other.object
            && own.start <= theirs.end.saturating_add(gap)
            && theirs.start <= own.end.saturating_add(gap);
        if is_near {
            *own = own.start.min(theirs.start)..own.end.max(theirs.end);
        }
        is_near
    }
}

type Extents = SmallVec<[Extent; 2]>;

/// What a correct build may touch on one input. Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// What it may read. Alignment can make an extent longer than its buffer.
    pub readable: Extents,
    /// What it may write.
    pub writable: Extents,
}

impl Footprint {
    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&self.readable[..]) + size_of_val(&self.writable[..])
    }
}

/// Collects the footprint of a run.
#[derive(Default)]
pub(super) struct Tracker {
    /// What is accessed or promised to be `dereferenceable`.
    used: Vec<Extent>,
    written: Vec<Extent>,
    /// The most alignment that the run has stated for any address.
    align: Align,
}

impl Tracker {
    pub(super) fn clear(&mut self) {
        self.used.clear();
        self.written.clear();
        self.align = Align::BYTE;
    }

    pub(super) fn record_use(&mut self, extent: Extent) {
        push(&mut self.used, extent);
    }

    pub(super) fn record_write(&mut self, extent: Extent) {
        push(&mut self.written, extent);
    }

    pub(super) fn record_alignment(&mut self, align: Align) {
        self.align = self.align.max(align);
    }

    /// Whether the run has used any of these bytes.
    pub(super) fn has_used_any(&mut self, extents: &[Extent]) -> bool {
        merge(&mut self.used, 0);
        extents.iter().any(|extent| {
            let start = (extent.object, extent.bytes.start);
            let next = self.used.partition_point(|used| (used.object, used.bytes.end) <= start);
            self.used.get(next).is_some_and(|used| used.overlaps(extent))
        })
    }

    /// `present` is what may be read although the run has not used it.
    pub(super) fn finish(&mut self, present: impl Iterator<Item = Extent>) -> Footprint {
        self.used.extend(present);
        merge(&mut self.used, u32::MAX);
        merge(&mut self.written, 0);
        let align = self.align.bytes();
        for Extent { object, bytes } in &mut self.used {
            if let Object::Buffer(_) = object {
                *bytes = bytes.start / align * align..bytes.end.next_multiple_of(align);
            }
        }
        Footprint { readable: self.used[..].into(), writable: self.written[..].into() }
    }
}

/// A loop over an array adds one extent, not one for each element.
fn push(extents: &mut Vec<Extent>, extent: Extent) {
    if !extents.iter_mut().rev().take(4).any(|recent| recent.absorb(&extent, 0)) {
        extents.push(extent);
    }
}

fn merge(extents: &mut Vec<Extent>, gap: u32) {
    extents.sort_unstable_by_key(|extent| (extent.object, extent.bytes.start));
    extents.dedup_by(|later, earlier| earlier.absorb(later, gap));
}
