//! The bytes that a run records: one piece for each buffer, global and peek.
//!
//! A large global is recorded at every return and call, and is mostly the same each time. So a
//! piece of more than a page is cut into pages, and equal pages are kept once.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

const PAGE_BYTES: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct Pieces {
    pieces: Vec<Piece>,
    /// Where each page of each large piece starts in `bytes`.
    pages: Vec<usize>,
    /// The same by the hash of a page's contents.
    pages_by_hash: HashMap<u64, usize, FxBuildHasher>,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Piece {
    /// An index into `bytes`, or into `pages` for more than a page.
    start: usize,
    len: usize,
}

impl Pieces {
    pub(crate) fn len(&self) -> usize {
        self.pieces.len()
    }

    pub(crate) fn clear(&mut self) {
        self.pieces.clear();
        self.pages.clear();
        self.pages_by_hash.clear();
        self.bytes.clear();
    }

    /// Returns their numbers.
    pub(crate) fn extend<'a>(&mut self, pieces: impl Iterator<Item = &'a [u8]>) -> Range<usize> {
        let first = self.len();
        for piece in pieces {
            let len = piece.len();
            if len <= PAGE_BYTES {
                self.pieces.push(Piece { start: self.bytes.len(), len });
                self.bytes.extend_from_slice(piece);
            } else {
                self.pieces.push(Piece { start: self.pages.len(), len });
                piece.chunks(PAGE_BYTES).for_each(|page| self.push_page(page));
            }
        }
        first..self.len()
    }

    fn push_page(&mut self, page: &[u8]) {
        let end = self.bytes.len();
        let start = self.pages_by_hash.entry(FxBuildHasher.hash_one(page)).or_insert(end);
        if !self.bytes[*start..].starts_with(page) {
            *start = end;
            self.bytes.extend_from_slice(page);
        }
        self.pages.push(*start);
    }

    pub(crate) fn get(
        &self,
        numbers: &Range<usize>,
    ) -> impl ExactSizeIterator<Item = Cow<'_, [u8]>> + use<'_> {
        self.pieces[numbers.clone()].iter().map(|&Piece { start, len }| {
            if len <= PAGE_BYTES {
                return Cow::Borrowed(&self.bytes[start..start + len]);
            }
            let mut whole = Vec::with_capacity(len);
            for &page in &self.pages[start..start + len.div_ceil(PAGE_BYTES)] {
                whole.extend_from_slice(&self.bytes[page..][..PAGE_BYTES.min(len - whole.len())]);
            }
            Cow::Owned(whole)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_come_back_whole_and_equal_pages_are_kept_once() {
        let mut pieces = Pieces::default();
        let mut large = Vec::from_iter((0..100 * PAGE_BYTES + 5).map(|at| (at % 251) as u8));
        for at in (0..large.len()).step_by(PAGE_BYTES + 1).chain([large.len() - 1]) {
            large[at] ^= 0x80;
            let all = [&large[..], &[], &large[..PAGE_BYTES], &large[..PAGE_BYTES + 1]];
            let numbers = pieces.extend(all.into_iter());
            assert!(pieces.get(&numbers).eq(all));
        }
        assert!(pieces.bytes.len() < 4 * large.len());
    }
}
