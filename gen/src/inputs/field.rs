//! One number of an input, wherever it is kept.

use foldcheck_ir::{ByteOrder, Input, Place, Read, Scalar, Signature, Source, Trace};

#[derive(Clone, Copy)]
enum Home {
    Argument(usize),
    Read(Source, ByteOrder),
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    home: Home,
    pub(super) scalar: Scalar,
    /// What the run found there.
    pub(super) bits: u128,
}

impl From<Read> for Field {
    fn from(Read { source, scalar, bits, byte_order }: Read) -> Self {
        Self { home: Home::Read(source, byte_order), scalar, bits }
    }
}

impl Field {
    /// The arguments, then what a run read of the input, in order.
    pub(super) fn all(signature: &Signature, input: &mut Input, trace: &Trace) -> Vec<Self> {
        let lanes = signature.params.iter().flat_map(|param| param.ty.lanes()).zip(&input.args);
        let mut fields = Vec::from_iter(lanes.enumerate().map(|(index, (scalar, &bits))| Self {
            home: Home::Argument(index),
            scalar,
            bits,
        }));
        // What the run itself has stored is no part of the input.
        let is_given = |field: &Self| match field.home {
            Home::Read(Source::Memory(place), order) => field
                .bytes(input, place)
                .is_some_and(|bytes| bytes.is_empty() || order.read(bytes) == field.bits),
            Home::Argument(_) | Home::Read(Source::Reply(..), _) => true,
        };
        fields.extend(trace.reads.iter().map(|&read| read.into()).filter(is_given));
        fields
    }

    pub(super) fn is_in_memory(self) -> bool {
        matches!(self.home, Home::Read(Source::Memory(_), _))
    }

    fn bytes(self, input: &mut Input, place: Place) -> Option<&mut [u8]> {
        let (bytes, offset) = match place {
            Place::Buffer(index, offset) => (input.buffers.get_mut(index)?, offset),
            Place::Global(global, offset) => {
                (input.globals.get_mut(global.as_u32() as usize)?, offset)
            }
            Place::Argument(_) => return None,
        };
        bytes.get_mut(offset as usize..)?.get_mut(..self.scalar.width().bits() as usize / 8)
    }

    pub(super) fn set(self, input: &mut Input, bits: u128) -> Option<()> {
        let bits = bits & self.scalar.width().mask();
        match self.home {
            Home::Argument(index) => *input.args.get_mut(index)? = bits,
            Home::Read(Source::Memory(place), order) => {
                order.write(bits, self.bytes(input, place)?)
            }
            Home::Read(Source::Reply(call, lane), _) => {
                let lanes = input.replies.entry(call).or_default();
                lanes.resize(lanes.len().max(lane + 1), 0);
                lanes[lane] = bits;
            }
        }
        Some(())
    }
}
