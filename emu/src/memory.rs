//! Access rights, stack junk and the search for stray stores.
//!
//! Rights depend on the loaded object alone, and are too coarse for a 3-byte buffer. So every
//! writable page has known contents between inputs, the pages that the guest has opened are
//! remembered, and after each input those are compared with what they should hold. The stack is
//! treated lazily in the same way: a page gets its junk when it is opened, and again for each
//! later input, which makes it a function of the seed however deep an earlier input went.

use std::ops::Range;

use crate::engine::{Access, Ram, Rights};
use crate::junk::Junk;
use crate::layout::{
    BUFFER_STRIDE, BUFFER_WINDOW, BUFFERS, DRIVER, PAGE, RAM, STACK, page_of, split_into_pages,
};
use crate::link::Image;

/// An access that the rights forbid.
#[derive(Clone, Copy)]
pub(crate) struct Refused {
    pub(crate) access: Access,
    pub(crate) address: u32,
}

pub(crate) struct Memory {
    /// For each page of [`RAM`], whether it is in one of the two lists.
    is_open: Vec<bool>,
    stack_pages: Vec<u32>,
    /// The open pages of buffers and variables.
    watched_pages: Vec<u32>,
    stack_junk: Junk,
}

impl Memory {
    pub(crate) fn new(ram: &mut Ram) -> Self {
        for buffer in BUFFERS.step_by(BUFFER_STRIDE as usize) {
            fill(ram, buffer..buffer + BUFFER_WINDOW, Junk::FIXED);
        }
        Self {
            is_open: vec![false; RAM.len() / PAGE as usize],
            stack_pages: Vec::new(),
            watched_pages: Vec::new(),
            stack_junk: Junk::FIXED,
        }
    }

    /// Forgets the open pages. The engine must close them too.
    pub(crate) fn close_pages(&mut self) {
        for page in self.stack_pages.drain(..).chain(self.watched_pages.drain(..)) {
            self.is_open[page_index(page)] = false;
        }
    }

    pub(crate) fn open_page(&mut self, ram: &mut Ram, image: &Image, page: u32) -> Option<Rights> {
        let whole = page..page.checked_add(PAGE)?;
        if STACK.contains(&page) {
            if self.mark_open(page) {
                self.stack_pages.push(page);
                fill(ram, whole, self.stack_junk);
            }
            Some(Rights::Variable)
        } else if page == DRIVER || image.code.range().contains(&page) {
            Some(Rights::Code)
        } else if image.gap_in(&whole).is_some() {
            None
        } else if image.constants.range().contains(&page) {
            Some(Rights::Constant)
        } else if image.variables.range().contains(&page)
            || (BUFFERS.contains(&page) && page % BUFFER_STRIDE < BUFFER_WINDOW)
        {
            if self.mark_open(page) {
                self.watched_pages.push(page);
            }
            Some(Rights::Variable)
        } else {
            None
        }
    }

    /// Whether the page was closed before.
    fn mark_open(&mut self, page: u32) -> bool {
        !std::mem::replace(&mut self.is_open[page_index(page)], true)
    }

    /// Opens memory for the host on the guest's terms, and returns the range to index it with.
    pub(crate) fn open(
        &mut self,
        ram: &mut Ram,
        image: &Image,
        access: Access,
        address: u32,
        size: u32,
    ) -> Result<Range<u32>, Refused> {
        if size == 0 {
            return Ok(RAM.start..RAM.start);
        }
        // The last page is never mapped, so saturating cannot hide an overflow.
        let range = address..address.saturating_add(size);
        if range.is_empty() {
            return Err(Refused { access, address });
        }
        for part in split_into_pages(range.clone()) {
            let rights = self.open_page(ram, image, page_of(part.start));
            if !rights.is_some_and(|rights| rights.allow(access)) {
                return Err(Refused { access, address: part.start });
            }
        }
        Ok(range)
    }

    /// Fills the whole stack with new junk.
    pub(crate) fn reset_stack(&mut self, ram: &mut Ram, junk: Junk) {
        self.stack_junk = junk;
        self.scramble_stack_below(ram, STACK.end);
    }

    /// Overwrites whatever has been stored on the stack below `end`.
    pub(crate) fn scramble_stack_below(&self, ram: &mut Ram, end: u32) {
        for &page in &self.stack_pages {
            fill(ram, page..end.min(page + PAGE), self.stack_junk);
        }
    }

    /// The first byte of the open stack from `start` up that no longer holds its junk.
    pub(crate) fn find_stack_store(&self, ram: &Ram, start: u32) -> Option<u32> {
        split_into_pages(start..STACK.end)
            .find_map(|part| first_change(ram, part.clone(), junk_for(part, self.stack_junk)))
    }

    /// Undoes every change to buffers and variables, and returns the lowest changed address.
    ///
    /// The caller first [`restore`]s what the function was allowed to change.
    pub(crate) fn undo_stray_stores(&self, ram: &mut Ram, image: &Image) -> Option<u32> {
        let changes = self.watched_pages.iter().filter_map(|&page| {
            let address = first_change(ram, page..page + PAGE, pristine(image, page..page + PAGE))?;
            restore(ram, image, page..page + PAGE);
            Some(address)
        });
        changes.min()
    }
}

/// Gives some bytes of a buffer or of the variables the contents that they have between inputs.
pub(crate) fn restore(ram: &mut Ram, image: &Image, range: Range<u32>) {
    for part in split_into_pages(range) {
        ram.write(part.start, pristine(image, part));
    }
}

/// `part` lies within one page.
fn pristine(image: &Image, part: Range<u32>) -> &[u8] {
    match BUFFERS.contains(&part.start) {
        true => junk_for(part, Junk::FIXED),
        false => image.variables.slice(part),
    }
}

/// `part` lies within one page.
pub(crate) fn junk_for(part: Range<u32>, junk: Junk) -> &'static [u8] {
    &junk.page(page_of(part.start))[(part.start % PAGE) as usize..][..part.len()]
}

fn fill(ram: &mut Ram, range: Range<u32>, junk: Junk) {
    for part in split_into_pages(range) {
        ram.write(part.start, junk_for(part, junk));
    }
}

fn first_change(ram: &Ram, range: Range<u32>, expected: &[u8]) -> Option<u32> {
    let actual = &ram[range.clone()];
    // Comparing slices is vectorized; searching them is not.
    if actual == expected {
        return None;
    }
    range.zip(actual.iter().zip(expected)).find(|(_, (a, b))| a != b).map(|(address, _)| address)
}

fn page_index(page: u32) -> usize {
    ((page - RAM.start) / PAGE) as usize
}
