//! One input of a program.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use serde::{Deserialize, Serialize};

use crate::{Global, ReferenceValue, Scalar, Signature};

/// Everything that decides what one call of a program does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    /// The bits of every lane of every argument, in order. A pointer is its numeric address, a
    /// [callback](Input::callback_address) or a [place in a global](Input::global_address).
    pub args: Vec<u128>,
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
    /// By the number of a call to a declared function, from 0: the lanes that it returns, in place of
    /// those that the seed gives.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub replies: BTreeMap<usize, Vec<u128>>,
    /// Whether declared functions change only the allocas and globals that they are pointed to. Data
    /// structures do not survive random bytes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spares_memory: bool,
    /// How many instructions the run may execute, if not [the usual](crate::Interpreter::fuel_for).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<u32>,
    /// What a [`Reference`](crate::Reference) has said, so that the run can be repeated without one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reference_values: Vec<ReferenceValue>,
}

impl Input {
    /// The most buffers that an input may have.
    pub const MAX_BUFFERS: usize = 30;
    /// The most bytes that a buffer may have.
    pub const MAX_BUFFER_BYTES: usize = 16 << 10;
    /// How many [callbacks](Input::callback_address) there are.
    pub const CALLBACKS: usize = 8;
    /// The most [steps](Input::steps) that a run is given.
    pub const MAX_STEPS: u32 = 100_000_000;

    /// An input of these argument lanes and no memory.
    pub fn new(args: impl IntoIterator<Item = u128>) -> Self {
        Self { args: args.into_iter().collect(), ..Self::default() }
    }

    /// Where a buffer lies, for the interpreter and the emulator alike.
    pub const fn buffer_address(index: usize) -> u32 {
        0x2000_0000 + (index as u32) * 0x1_0000
    }

    /// The address of a function of the caller's. It takes any signature, and acts as a declared
    /// function does. It is Thumb code, which every target can call.
    pub const fn callback_address(index: usize) -> u32 {
        0x1f08_0001 + 16 * index as u32
    }

    /// The reverse of [`Input::callback_address`].
    pub fn locate_callback(address: u128) -> Option<usize> {
        (0..Self::CALLBACKS).find(|&index| address == Self::callback_address(index).into())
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
    pub fn locate(&self, address: u128) -> Option<(usize, usize)> {
        let distance =
            usize::try_from(address.checked_sub(Self::buffer_address(0).into())?).ok()?;
        let (index, offset) = (distance >> 16, distance & 0xffff);
        (offset <= self.buffers.get(index)?.len()).then_some((index, offset))
    }

    /// The argument that points into a writable global. Only the linker knows that address, so the
    /// global's number stands above the 32 bits of the offset.
    pub fn global_address(global: Global, offset: u32) -> u128 {
        (global.index() as u128 + 1) << 32 | u128::from(offset)
    }

    /// The reverse of [`Input::global_address`], for the bits of a pointer argument.
    pub fn locate_global(address: u128) -> Option<(Global, u32)> {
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
                    u128::from(Self::buffer_address(self.buffers.len() - 1)) + u128::from(offset)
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
