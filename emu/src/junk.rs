//! Junk for registers, the stack and the bytes around buffers.
//!
//! It is copied from a fixed pool, at an offset that a seed picks, because copying is much cheaper
//! than generating. No byte is 0, 1 or 0xff: those are what a stray store most often writes, and
//! what would make a missing extension look right.

use std::sync::LazyLock;

use crate::layout::PAGE;

const OFFSETS: usize = 32 * 1024;

static POOL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let bytes = (0..).map(|index| mix(index) as u8);
    bytes.filter(|byte| (2..0xff).contains(byte)).take(OFFSETS + PAGE as usize).collect()
});

/// A source of junk: a pure function of a seed.
#[derive(Clone, Copy)]
pub(crate) struct Junk(u64);

impl Junk {
    /// For memory that outlives an input.
    pub(crate) const FIXED: Self = Self(0);

    pub(crate) fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// Moves on to unrelated junk and returns it.
    pub(crate) fn advance(&mut self) -> Self {
        *self = Self::new(self.0);
        *self
    }

    pub(crate) fn word(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// A page of junk that depends on `key` too.
    pub(crate) fn page(self, key: u32) -> &'static [u8] {
        &POOL[mix(self.0 ^ u64::from(key)) as usize % OFFSETS..][..PAGE as usize]
    }
}

/// The output function of SplitMix64.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
