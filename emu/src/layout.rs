//! The guest's address space.
//!
//! Everything lies in one span that a single, mostly untouched host allocation backs. The areas
//! start at odd offsets so that their first pages do not evict one another from Unicorn's
//! direct-mapped TLB.

use std::ops::Range;

/// The address of buffer 0.
pub const BUFFER_BASE: u32 = 0x2000_0000;
/// The distance from one buffer to the next.
pub const BUFFER_STRIDE: u32 = 0x1_0000;
/// The most buffers that an input may have.
pub const MAX_BUFFERS: usize = 32;
/// The most bytes that a buffer may have.
pub const MAX_BUFFER_SIZE: usize = 16 * 1024;
/// The size of the stack in bytes.
pub const STACK_SIZE: u32 = 4 << 20;

/// The address of the buffer with this index, which is below [`MAX_BUFFERS`].
pub const fn buffer_address(index: usize) -> u32 {
    BUFFER_BASE + index as u32 * BUFFER_STRIDE
}

/// How many [callbacks](callback_address) there are.
pub const CALLBACKS: usize = 8;
/// What r9 and the thread pointer hold: the origin of the offsets to RWPI's variables and to
/// thread-local ones.
pub const STATIC_BASE: u32 = 0x1c00_0000;

/// The address of a function in Thumb code that the caller may pass, and that a
/// [reply](crate::Reply::callback) plays.
pub const fn callback_address(index: usize) -> u32 {
    0x1f08_0001 + 16 * index as u32
}

/// The unit of access rights: the smallest that Unicorn has, since whole pages get compared.
pub(crate) const PAGE: u32 = 1024;

/// The unit of access rights in QEMU.
pub(crate) const HOST_PAGE: u32 = 4096;

/// The loop that calls the tested function.
pub(crate) const DRIVER: u32 = 0x1900_b000;
/// Code, then stubs. Small enough for a Thumb `bl` to reach from end to end.
pub(crate) const CODE: Range<u32> = 0x1901_2000..0x1901_2000 + (15 << 20);
/// Read-only data, then the global offset table.
pub(crate) const CONSTANTS: Range<u32> = 0x1a00_9000..0x1a00_9000 + (30 << 20);
pub(crate) const VARIABLES: Range<u32> = 0x1c00_5000..0x1c00_5000 + (30 << 20);
/// Holds what [devices](crate::devices) are given and give. The guest cannot name these addresses.
pub(crate) const DEVICE_POOL: Range<u32> = 0x1df0_0000..0x1df0_0000 + (8 << 20);
pub(crate) const STACK: Range<u32> = 0x1f00_f000 - STACK_SIZE..0x1f00_f000;
pub(crate) const BUFFERS: Range<u32> = BUFFER_BASE..buffer_address(MAX_BUFFERS);
/// The mapped part of each buffer's stride.
pub(crate) const BUFFER_WINDOW: u32 = MAX_BUFFER_SIZE as u32 + PAGE;

/// What host memory backs. Code can be only below [`DATA_START`].
pub(crate) const RAM: Range<u32> = 0x1900_0000..BUFFERS.end;
pub(crate) const DATA_START: u32 = 0x1a00_0000;

/// Never mapped. Each undefined symbol owns a share, so a fault here names the symbol.
pub(crate) const IMPORTS: Range<u32> = 0x2800_0000..0x3000_0000;

/// Whether a [device register](crate::VolatilePlace::Device) may lie at an address.
pub fn is_free_address(address: u32) -> bool {
    let is_buffer = BUFFERS.contains(&address) && address % BUFFER_STRIDE < BUFFER_WINDOW;
    !is_buffer && !(RAM.start..STACK.end).contains(&address) && !IMPORTS.contains(&address)
}

pub(crate) const fn page_of(address: u32) -> u32 {
    address & !(PAGE - 1)
}

/// Cuts `range` at page boundaries.
pub(crate) fn split_into_pages(range: Range<u32>) -> impl Iterator<Item = Range<u32>> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let part = start..page_of(start).saturating_add(PAGE).min(range.end);
        start = part.end;
        (!part.is_empty()).then_some(part)
    })
}

pub(crate) fn covers(outer: &Range<u32>, inner: &Range<u32>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

pub(crate) fn overlaps(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}
