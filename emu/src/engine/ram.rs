//! The guest's memory, which the host shares.
#![expect(unsafe_code, reason = "maps memory that the guest also uses")]

use std::ops::{Index, IndexMut, Range};
use std::os::fd::BorrowedFd;
use std::ptr::{self, NonNull};

use foldcheck_arch::ByteOrder;
use rustix::mm::{MapFlags, ProtFlags, mmap, mmap_anonymous, munmap};

use crate::Error;
use crate::layout::RAM;

/// It is indexed by ranges of guest addresses within [`RAM`].
pub(crate) struct Ram {
    bytes: NonNull<[u8]>,
    pub(crate) order: ByteOrder,
}

impl Ram {
    /// The bytes of a file of the right size, or else zeros. A page costs nothing until it is touched.
    pub(super) fn new(file: Option<BorrowedFd<'_>>, order: ByteOrder) -> Result<Self, Error> {
        let (anywhere, size, rights) =
            (ptr::null_mut(), RAM.len(), ProtFlags::READ | ProtFlags::WRITE);
        // SAFETY: the system chooses the address, so no other memory is replaced.
        let mapped = unsafe {
            match file {
                Some(file) => mmap(anywhere, size, rights, MapFlags::SHARED, file, 0),
                None => mmap_anonymous(anywhere, size, rights, MapFlags::PRIVATE),
            }
        };
        let start = mapped.ok().and_then(NonNull::new).ok_or_else(|| {
            Error::Engine(format!(
                "cannot reserve {} MiB of address space; try fewer jobs",
                size >> 20
            ))
        })?;
        Ok(Self { bytes: NonNull::slice_from_raw_parts(start.cast(), size), order })
    }

    pub(super) fn start(&self) -> *mut u8 {
        self.bytes.cast().as_ptr()
    }

    #[inline]
    pub(crate) fn word(&self, address: u32) -> u32 {
        let bytes = self[address..address + 4].first_chunk().copied().unwrap_or_default();
        u32::from_le_bytes(self.order.word(u32::from_le_bytes(bytes)))
    }

    #[inline]
    pub(crate) fn write_word(&mut self, address: u32, value: u32) {
        self.write(address, &self.order.word(value));
    }

    fn offsets(range: Range<u32>) -> Range<usize> {
        range.start.wrapping_sub(RAM.start) as usize..range.end.wrapping_sub(RAM.start) as usize
    }

    #[inline]
    pub(crate) fn write(&mut self, address: u32, bytes: &[u8]) {
        self[address..address + bytes.len() as u32].copy_from_slice(bytes);
    }

    pub(crate) fn copy_within(&mut self, source: Range<u32>, destination: u32) {
        self[RAM].copy_within(Self::offsets(source), (destination - RAM.start) as usize);
    }
}

impl Index<Range<u32>> for Ram {
    type Output = [u8];

    fn index(&self, range: Range<u32>) -> &[u8] {
        // SAFETY: the allocation lives as long as `self`. The engine lends `self` out only while
        // the guest is paused, so the guest does not write during the borrow.
        unsafe { &self.bytes.as_ref()[Self::offsets(range)] }
    }
}

impl IndexMut<Range<u32>> for Ram {
    fn index_mut(&mut self, range: Range<u32>) -> &mut [u8] {
        // SAFETY: as in `index`.
        unsafe { &mut self.bytes.as_mut()[Self::offsets(range)] }
    }
}

impl Drop for Ram {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `new` made. Unicorn is closed before its user data,
        // which owns `self`, is dropped.
        unsafe { munmap(self.start().cast(), RAM.len()) }.ok();
    }
}
