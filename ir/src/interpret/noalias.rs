//! `noalias`: while a call lasts, a byte that changes is accessed either only through pointers
//! that are based on the parameter, or only through others.
//!
//! The parameter gets an [alias](Memory::alias) of its object, which every pointer that is
//! computed from it inherits.

use std::collections::BTreeMap;
use std::ops::Range;

use super::memory::{Memory, ObjectId};
use super::{Dropped, Lane, Run};

const CHUNK: usize = u64::BITS as usize;

/// What has happened to some cells, one bit for each.
#[derive(Clone, Copy, Default)]
struct Accesses {
    based: u64,
    other: u64,
    written: u64,
}

/// One `noalias` parameter of a call that has not returned.
struct Scope {
    alias: ObjectId,
    /// The cells of its object.
    cells: Range<usize>,
    /// By cell number over [`CHUNK`].
    accesses: BTreeMap<usize, Accesses>,
}

impl Scope {
    fn overlaps(&self, cells: &Range<usize>) -> bool {
        self.cells.start < cells.end && cells.start < self.cells.end
    }

    fn is_among(&self, memory: &Memory, pointers: &[Lane]) -> bool {
        pointers.iter().any(|&pointer| memory.is_based_on(pointer, self.alias))
    }
}

/// The scopes that are open, outermost first.
#[derive(Default)]
pub(super) struct Scopes(Vec<Scope>);

impl Scopes {
    /// Opens a scope for a parameter, and gives the pointer that the callee gets.
    pub(super) fn open(&mut self, memory: &mut Memory, pointer: Lane) -> Run<Lane> {
        let Some((aliased, alias, cells)) = memory.alias(pointer)? else { return Ok(pointer) };
        self.0.push(Scope { alias, cells, accesses: BTreeMap::new() });
        Ok(aliased)
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    /// Closes all but the first `count`.
    pub(super) fn close(&mut self, count: usize) {
        self.0.truncate(count);
    }

    /// Records an access through one of `pointers`. If it breaks a promise, nothing is recorded.
    #[inline]
    pub(super) fn record(
        &mut self,
        memory: &Memory,
        pointers: &[Lane],
        cells: &Range<usize>,
        writes: bool,
    ) -> Run<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut updates = Vec::new();
        for (index, scope) in self.0.iter().enumerate().filter(|(_, scope)| scope.overlaps(cells)) {
            let is_based = scope.is_among(memory, pointers);
            for chunk in cells.start / CHUNK..cells.end.div_ceil(CHUNK) {
                let below =
                    |cell: usize| (1_u128 << cell.saturating_sub(chunk * CHUNK).min(CHUNK)) - 1;
                let mask = (below(cells.end) & !below(cells.start)) as u64;
                let mut seen = scope.accesses.get(&chunk).copied().unwrap_or_default();
                *(if is_based { &mut seen.based } else { &mut seen.other }) |= mask;
                seen.written |= if writes { mask } else { 0 };
                if seen.based & seen.other & seen.written != 0 {
                    return Err(Dropped::Undefined("an access that breaks `noalias`"));
                }
                updates.push((index, chunk, seen));
            }
        }
        for (index, chunk, seen) in updates {
            self.0[index].accesses.insert(chunk, seen);
        }
        Ok(())
    }

    /// The objects that a callee with these arguments may neither read nor write. A compiler may
    /// move their stores across the call.
    pub(super) fn hidden_from(&self, memory: &Memory, args: &[Lane]) -> Vec<Range<usize>> {
        let hidden = self.0.iter().filter(|scope| !scope.is_among(memory, args));
        hidden.map(|scope| scope.cells.clone()).collect()
    }
}
