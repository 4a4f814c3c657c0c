//! Backs the pages of device registers, which may lie anywhere, with a pool of the guest's memory.

use rustc_hash::FxHashMap;

use crate::layout::{DEVICE_POOL, PAGE, page_of};

#[derive(Default)]
pub(crate) struct Devices {
    /// The page that each of the pool stands for.
    pages: Vec<u32>,
    /// The reverse.
    backing: FxHashMap<u32, u32>,
}

impl Devices {
    pub(crate) fn clear(&mut self) {
        self.pages.clear();
        self.backing.clear();
    }

    /// Where the pool keeps the byte at an address, unless it is used up.
    pub(crate) fn map(&mut self, address: u32) -> Option<u32> {
        let page = page_of(address);
        if !self.backing.contains_key(&page) {
            if self.is_full() {
                return None;
            }
            self.backing.insert(page, DEVICE_POOL.start + PAGE * self.pages.len() as u32);
            self.pages.push(page);
        }
        Some(self.backing[&page] + address % PAGE)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.pages.len() == DEVICE_POOL.len() / PAGE as usize
    }

    /// The address that the program used to reach a byte of the guest's memory.
    #[inline]
    pub(crate) fn program_address(&self, physical: u32) -> u32 {
        let index = physical.wrapping_sub(DEVICE_POOL.start) / PAGE;
        self.pages.get(index as usize).map_or(physical, |page| page + physical % PAGE)
    }
}
