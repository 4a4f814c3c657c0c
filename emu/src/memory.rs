//! Access rights by page, and the junk on the stack.
//!
//! Rights depend on the loaded object alone; each access is checked more finely as it is made.
//! Every writable page has known contents between inputs, and the pages that the guest has opened
//! are remembered, so that they can be put back after a run that went astray. The stack is treated
//! lazily: a page gets its junk when it is opened, and again for each later input, which makes it a
//! function of the seed however deep an earlier input went.

use std::ops::Range;

use crate::devices::Devices;
use crate::engine::{Access, Ram, Rights};
use crate::junk::Junk;
use crate::layout::{
    BUFFER_STRIDE, BUFFER_WINDOW, BUFFERS, DRIVER, PAGE, RAM, STACK, is_free_address, page_of,
    split_into_pages,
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
    data_pages: Vec<u32>,
    stack_junk: Junk,
    pub(crate) devices: Devices,
}

impl Memory {
    pub(crate) fn new(ram: &mut Ram) -> Self {
        for buffer in BUFFERS.step_by(BUFFER_STRIDE as usize) {
            fill(ram, buffer..buffer + BUFFER_WINDOW, Junk::FIXED);
        }
        Self {
            is_open: vec![false; RAM.len() / PAGE as usize],
            stack_pages: Vec::new(),
            data_pages: Vec::new(),
            stack_junk: Junk::FIXED,
            devices: Devices::default(),
        }
    }

    /// Forgets the open pages. The engine must close them too.
    pub(crate) fn close_pages(&mut self) {
        for page in self.stack_pages.drain(..).chain(self.data_pages.drain(..)) {
            self.is_open[page_index(page)] = false;
        }
        self.devices.clear();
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
                self.data_pages.push(page);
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

    /// Changes a byte of a device, or of memory that the running input owns.
    pub(crate) fn supply(&mut self, ram: &mut Ram, address: u32, byte: u8) {
        let physical =
            if is_free_address(address) { self.devices.map(address) } else { Some(address) };
        physical.into_iter().for_each(|physical| ram.write(physical, &[byte]));
    }

    /// Fills the whole stack with new junk.
    pub(crate) fn reset_stack(&mut self, ram: &mut Ram, junk: Junk) {
        self.stack_junk = junk;
        self.scramble_stack(ram, STACK);
    }

    /// Overwrites whatever has been stored in a part of the stack.
    pub(crate) fn scramble_stack(&self, ram: &mut Ram, range: Range<u32>) {
        for &page in &self.stack_pages {
            fill(ram, range.start.max(page)..range.end.min(page + PAGE), self.stack_junk);
        }
    }

    /// Whether the stack still holds its junk from `start` up. That part is open.
    pub(crate) fn is_junk_from(&self, ram: &Ram, start: u32) -> bool {
        split_into_pages(start..STACK.end)
            .all(|part| ram[part.clone()] == *junk_for(part, self.stack_junk))
    }

    /// Whether the open buffers and variables hold what they should between inputs.
    pub(crate) fn is_pristine(&self, ram: &Ram, image: &Image) -> bool {
        let is_whole = |page: Range<u32>| ram[page.clone()] == *pristine(image, page);
        self.data_pages.iter().all(|&page| is_whole(page..page + PAGE))
    }

    /// Undoes every change to buffers and variables.
    pub(crate) fn restore_all(&self, ram: &mut Ram, image: &Image) {
        self.data_pages.iter().for_each(|&page| restore(ram, image, page..page + PAGE));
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

fn page_index(page: u32) -> usize {
    ((page - RAM.start) / PAGE) as usize
}
