//! One input of a program.

use cranelift_entity::EntityRef;
use serde::{Deserialize, Serialize};

use crate::{Global, Scalar, Signature};

/// Everything that decides what one call of a program does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    /// The bits of every lane of every argument, in order. A pointer is its numeric address, or a
    /// [place in a global](Input::global_address).
    pub args: Vec<u64>,
    /// The memory that pointers may point to; see [`Input::buffer_address`].
    pub buffers: Vec<Vec<u8>>,
    /// By global: bytes that replace its initializer. Empty or missing bytes keep it.
    pub globals: Vec<Vec<u8>>,
    /// Decides what declared functions return and change, and the junk that the caller leaves.
    pub seed: u64,
    /// The new values that volatile loads see, in turn. After the last, memory keeps its value and
    /// the seed decides what a device gives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub readings: Vec<u64>,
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

    /// Whether a device register may lie at an address. The first page may not hold one, nor may
    /// the last byte, or the places where the emulator keeps the program, its buffers and its
    /// undefined symbols.
    pub const fn is_device_address(address: u32) -> bool {
        match address {
            ..0x1000 | 0x1900_0000..0x1f10_0000 | 0x2800_0000..0x3000_0000 | u32::MAX => false,
            0x2000_0000..0x2020_0000 => address & 0x8000 != 0,
            _ => true,
        }
    }

    /// The buffer and offset of an address, up to one past the buffer's end.
    pub fn locate(&self, address: u64) -> Option<(usize, usize)> {
        let distance =
            usize::try_from(address.checked_sub(Self::buffer_address(0).into())?).ok()?;
        let (index, offset) = (distance >> 16, distance & 0xffff);
        (offset <= self.buffers.get(index)?.len()).then_some((index, offset))
    }

    /// The argument that points into a writable global. Only the linker knows that address, so the
    /// global's number stands above the 32 bits of the offset.
    pub fn global_address(global: Global, offset: u32) -> u64 {
        (global.index() as u64 + 1) << 32 | u64::from(offset)
    }

    /// The reverse of [`Input::global_address`], for the bits of a pointer argument.
    pub fn locate_global(address: u64) -> Option<(Global, u32)> {
        let number = ((address >> 32) as u32).checked_sub(1)?;
        Some((Global::from_u32(number), address as u32))
    }

    /// Follows the globals into another module. A pointer to one that is gone gets a buffer.
    pub fn renumber_globals(
        &mut self,
        signature: &Signature,
        renumbered: impl Fn(Global) -> Option<Global>,
    ) {
        const STAND_IN_BYTES: usize = 64;
        let old = std::mem::take(&mut self.globals);
        let lanes = signature.params.iter().flat_map(|param| param.ty.lanes());
        for (bits, _) in self.args.iter_mut().zip(lanes).filter(|(_, lane)| *lane == Scalar::Ptr) {
            let Some((global, offset)) = Self::locate_global(*bits) else { continue };
            *bits = renumbered(global).map_or_else(
                || {
                    let mut bytes = old.get(global.index()).cloned().unwrap_or_default();
                    bytes.resize(bytes.len().max(STAND_IN_BYTES), 0);
                    self.buffers.push(bytes);
                    u64::from(Self::buffer_address(self.buffers.len() - 1)) + u64::from(offset)
                },
                |global| Self::global_address(global, offset),
            );
        }
        for (index, bytes) in old.into_iter().enumerate().filter(|(_, bytes)| !bytes.is_empty()) {
            if let Some(global) = renumbered(Global::new(index)) {
                self.globals.resize(self.globals.len().max(global.index() + 1), Vec::new());
                self.globals[global.index()] = bytes;
            }
        }
    }
}
