//! Which bytes of its buffers and globals the function may read and write on one input.

use std::ops::Range;

use super::Plan;
use crate::layout::covers;
use crate::{Extent, Input, Object};

/// Code that has checked an address's alignment may read all of the aligned block around it, and
/// no instruction needs a larger one. So memory is taken to end only at a multiple of this.
pub(super) const BLOCK: u32 = 16;

/// Sorted ranges of addresses, of which no two touch.
#[derive(Default)]
pub(super) struct Bounds {
    readable: Vec<Range<u32>>,
    writable: Vec<Range<u32>>,
}

impl Bounds {
    pub(super) fn set(&mut self, plan: &Plan<'_>, input: &Input) {
        self.readable.clear();
        self.writable.clear();
        let addresses = |Extent { object, bytes }: &Extent| {
            plan.address_of(*object) + bytes.start..plan.address_of(*object) + bytes.end
        };
        let widened = |extent: &Extent| {
            // The linker gives a section no more alignment than it asks for.
            let block = match extent.object {
                Object::Buffer(_) => BLOCK,
                Object::Global(index) => 1 << plan.globals[index].start.trailing_zeros().min(10),
            };
            let Range { start, end } = addresses(extent);
            start / block * block..end.next_multiple_of(block)
        };
        if let Some(footprint) = &input.footprint {
            self.readable.extend(footprint.readable.iter().map(widened));
            self.writable.extend(footprint.writable.iter().map(addresses));
        } else {
            let buffers = input.buffers.iter().map(|bytes| bytes.len()).enumerate();
            let globals = plan.globals.iter().map(|range| range.len()).enumerate();
            let buffers = buffers.map(|(index, size)| (Object::Buffer(index), size));
            for (object, size) in buffers.chain(globals.map(|(i, size)| (Object::Global(i), size)))
            {
                let whole = Extent { object, bytes: 0..size as u32 };
                self.readable.push(widened(&whole));
                self.writable.push(addresses(&whole));
            }
        }
        join(&mut self.readable);
        join(&mut self.writable);
    }

    #[inline]
    pub(super) fn may_read(&self, range: &Range<u32>) -> bool {
        contains(&self.readable, range)
    }

    #[inline]
    pub(super) fn may_write(&self, range: &Range<u32>) -> bool {
        contains(&self.writable, range)
    }

    /// The first byte of a store that may not be written.
    pub(super) fn first_unwritable(&self, range: &Range<u32>) -> u32 {
        let allowed = self.writable.iter().find(|allowed| allowed.contains(&range.start));
        allowed.map_or(range.start, |allowed| allowed.end)
    }
}

/// One access may span two globals that lie side by side.
fn join(ranges: &mut Vec<Range<u32>>) {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
}

fn contains(sorted: &[Range<u32>], range: &Range<u32>) -> bool {
    let index = sorted.partition_point(|allowed| allowed.end <= range.start);
    sorted.get(index).is_some_and(|allowed| covers(allowed, range))
}
