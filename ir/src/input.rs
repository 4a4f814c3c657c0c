//! One input of a program.

use serde::{Deserialize, Serialize};

/// Everything that decides what one call of a program does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    /// The bits of every lane of every argument, in order. A pointer is its numeric address.
    pub args: Vec<u64>,
    /// The memory that pointers may point to; see [`Input::buffer_address`].
    pub buffers: Vec<Vec<u8>>,
    /// By global: bytes that replace its initializer. Empty or missing bytes keep it.
    pub globals: Vec<Vec<u8>>,
    /// Decides what declared functions return and change, and the junk that the caller leaves.
    pub seed: u64,
}

impl Input {
    /// The most buffers that an input may have.
    pub const MAX_BUFFERS: usize = 30;
    /// The most bytes that a buffer may have.
    pub const MAX_BUFFER_BYTES: usize = 16 << 10;

    /// An input of these argument lanes and no memory.
    pub fn new(args: impl IntoIterator<Item = u64>) -> Self {
        Self { args: args.into_iter().collect(), ..Self::default() }
    }

    /// Where a buffer lies, for the interpreter and the emulator alike.
    pub const fn buffer_address(index: usize) -> u32 {
        0x2000_0000 + (index as u32) * 0x1_0000
    }

    /// The buffer and offset of an address, up to one past the buffer's end.
    pub fn locate(&self, address: u64) -> Option<(usize, usize)> {
        let distance =
            usize::try_from(address.checked_sub(Self::buffer_address(0).into())?).ok()?;
        let (index, offset) = (distance >> 16, distance & 0xffff);
        (offset <= self.buffers.get(index)?.len()).then_some((index, offset))
    }
}
