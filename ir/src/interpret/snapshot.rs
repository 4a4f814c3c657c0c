//! What memory must hold at one moment of a run.
//!
//! A function's inputs have thousands of snapshots between them, which mostly repeat the same
//! large globals. So a snapshot is cut into pages, and equal pages are shared.

use std::collections::HashSet;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

const PAGE_BYTES: usize = 1024;
/// Stands in a page for the bits of a poison byte, none of which is known.
const POISON: u8 = 1;

/// The bits of each byte, then the `known` mask of each, unless all bits are known.
type Page = Arc<[u8]>;

/// One byte of a [`Snapshot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExpectedByte {
    /// Its value, with zeros for unspecified bits.
    pub bits: u8,
    /// The bits that are specified.
    pub known: u8,
    /// Whether it is poison, or may be. No bit is specified then.
    pub is_poison: bool,
}

impl ExpectedByte {
    fn encode(self) -> (u8, u8) {
        if self.is_poison { (POISON, 0) } else { (self.bits & self.known, self.known) }
    }

    fn decode(bits: u8, known: u8) -> Self {
        Self { bits: bits & known, known, is_poison: (bits, known) == (POISON, 0) }
    }
}

/// Bytes of memory, of which some bits may be unspecified.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pages: SmallVec<[Page; 1]>,
    len: usize,
    /// The size of the pages that no earlier snapshot had.
    new_bytes: usize,
}

impl Snapshot {
    /// The number of bytes.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bytes from `start` to the end.
    pub fn bytes_from(&self, start: usize) -> impl Iterator<Item = ExpectedByte> {
        self.runs_from(start).flat_map(|(bits, known)| {
            let known = known.iter().chain(std::iter::repeat(&u8::MAX));
            bits.iter().zip(known).map(|(&bits, &known)| ExpectedByte::decode(bits, known))
        })
    }

    /// The offset of the first byte of `actual` that no correct build could have, when `actual`
    /// starts `start` bytes into this snapshot.
    pub fn first_difference(&self, start: usize, actual: &[u8]) -> Option<usize> {
        if start.saturating_add(actual.len()) > self.len {
            return Some(0);
        }
        let mut done = 0;
        for (bits, known) in self.runs_from(start) {
            let actual = &actual[done..actual.len().min(done + bits.len())];
            if actual.is_empty() {
                break;
            }
            let differs = |&at: &usize| (actual[at] ^ bits[at]) & known.get(at).unwrap_or(&!0) != 0;
            if !bits.starts_with(actual)
                && let Some(at) = (0..actual.len()).find(differs)
            {
                return Some(done + at);
            }
            done += actual.len();
        }
        None
    }

    /// Whether some byte is poison that had a specified bit in `before`.
    pub fn has_more_poison_than(&self, before: &Self) -> bool {
        self.runs_from(0).zip(before.runs_from(0)).any(|((bits, known), (old_bits, old_known))| {
            (0..known.len().min(old_bits.len())).any(|at| {
                ExpectedByte::decode(bits[at], known[at]).is_poison && old_known.get(at) != Some(&0)
            })
        })
    }

    pub(super) fn has_known_bits(&self) -> bool {
        self.runs_from(0).any(|(_, known)| known.is_empty() || known.iter().any(|&mask| mask != 0))
    }

    /// Shared pages count for the first snapshot that had them.
    pub(super) fn heap_bytes(&self) -> usize {
        self.new_bytes + size_of::<Page>() * self.pages.len()
    }

    /// Each page's bits and masks from `start` on. The masks are empty if all bits are known.
    fn runs_from(&self, start: usize) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.pages.iter().enumerate().skip(start / PAGE_BYTES).map(move |(index, page)| {
            let first = index * PAGE_BYTES;
            let (bits, known) = page.split_at(PAGE_BYTES.min(self.len - first));
            let skipped = start.saturating_sub(first);
            (bits.get(skipped..).unwrap_or_default(), known.get(skipped..).unwrap_or_default())
        })
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.pages == other.pages
    }
}

impl Eq for Snapshot {}

impl FromIterator<ExpectedByte> for Snapshot {
    fn from_iter<I: IntoIterator<Item = ExpectedByte>>(bytes: I) -> Self {
        let mut recorder = Recorder::default();
        recorder.extend(Vec::from_iter(bytes).into_iter());
        recorder.finish()
    }
}

/// Makes snapshots that share their pages.
#[derive(Debug, Default)]
pub(super) struct Recorder {
    bits: Vec<u8>,
    known: Vec<u8>,
    /// The whole pages of earlier snapshots.
    pages: HashSet<Page, FxBuildHasher>,
}

impl Recorder {
    /// Adds to the next snapshot.
    pub(super) fn extend(&mut self, bytes: impl Iterator<Item = ExpectedByte> + Clone) {
        self.bits.extend(bytes.clone().map(|byte| byte.encode().0));
        self.known.extend(bytes.map(|byte| byte.encode().1));
    }

    /// The bytes since the last snapshot.
    pub(super) fn finish(&mut self) -> Snapshot {
        let mut snapshot = Snapshot { len: self.bits.len(), ..Snapshot::default() };
        snapshot.pages.reserve_exact(snapshot.len.div_ceil(PAGE_BYTES));
        for (bits, known) in self.bits.chunks(PAGE_BYTES).zip(self.known.chunks(PAGE_BYTES)) {
            let with_masks =
                (known != &[u8::MAX; PAGE_BYTES][..known.len()]).then(|| [bits, known].concat());
            let contents = with_masks.as_deref().unwrap_or(bits);
            // Most programs have less than a page, and would only lose time by a search.
            let is_whole = bits.len() == PAGE_BYTES;
            if is_whole && let Some(page) = self.pages.get(contents) {
                snapshot.pages.push(Arc::clone(page));
                continue;
            }
            let page = Page::from(contents);
            if is_whole {
                if self.pages.len() == self.pages.capacity() {
                    // Forgets the pages of runs that nobody kept.
                    self.pages.retain(|page| Arc::strong_count(page) > 1);
                    self.pages.reserve(self.pages.len());
                }
                self.pages.insert(Arc::clone(&page));
            }
            snapshot.new_bytes += page.len();
            snapshot.pages.push(page);
        }
        self.bits.clear();
        self.known.clear();
        snapshot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNDEF: ExpectedByte = ExpectedByte { bits: 0, known: 0, is_poison: false };
    const POISONED: ExpectedByte = ExpectedByte { is_poison: true, ..UNDEF };

    fn exact(bits: u8) -> ExpectedByte {
        ExpectedByte { bits, known: u8::MAX, is_poison: false }
    }

    #[test]
    fn every_specified_bit_is_compared_across_pages() {
        let mut bytes: Vec<_> = (0..2 * PAGE_BYTES + 9).map(|at| exact((at % 251) as u8)).collect();
        bytes[PAGE_BYTES] = POISONED;
        bytes[PAGE_BYTES + 1] = UNDEF;
        bytes[PAGE_BYTES + 2] = ExpectedByte { known: 1, ..exact(1) };
        let snapshot = Snapshot::from_iter(bytes.clone());
        for start in [0, 7, PAGE_BYTES, PAGE_BYTES + 2, 2 * PAGE_BYTES + 8, bytes.len()] {
            assert_eq!(Vec::from_iter(snapshot.bytes_from(start)), bytes[start..]);
            let mut actual = Vec::from_iter(bytes[start..].iter().map(|byte| byte.bits));
            for at in 0..actual.len() {
                actual[at] ^= 1;
                let is_known = bytes[start + at].known & 1 == 1;
                assert_eq!(snapshot.first_difference(start, &actual), is_known.then_some(at));
                assert_eq!(snapshot.first_difference(start, &actual[..at]), None);
                actual[at] ^= 1;
            }
            assert_eq!(snapshot.first_difference(start + 1, &actual), Some(0));
        }
    }

    #[test]
    fn only_a_specified_byte_can_become_more_poisonous() {
        let of = |byte| Snapshot::from_iter([exact(POISON), byte]);
        assert!(of(POISONED).has_more_poison_than(&of(exact(0))));
        assert!(!of(POISONED).has_more_poison_than(&of(UNDEF)));
        assert!(!of(UNDEF).has_more_poison_than(&of(exact(0))));
    }

    #[test]
    fn equal_pages_are_kept_once_and_unused_ones_not_at_all() {
        let mut recorder = Recorder::default();
        let mut record = |changed: u32| {
            recorder.extend((0..8 * PAGE_BYTES).map(|at| exact((at / PAGE_BYTES) as u8)));
            recorder.extend((0..PAGE_BYTES).map(|at| exact(changed.to_be_bytes()[at % 4])));
            recorder.finish()
        };
        let first = record(1);
        assert_eq!(first.new_bytes, 9 * PAGE_BYTES);
        assert!((2..1000).all(|changed| record(changed).new_bytes == PAGE_BYTES));
        assert!(recorder.pages.len() < 100);
    }
}
