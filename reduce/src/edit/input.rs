//! Edits of the memory in the input.

use foldcheck_ir::Input;

use crate::draft::Draft;

/// One run of bytes in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Memory {
    Buffer(usize),
    Global(usize),
}

/// What becomes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bytes {
    /// Only so many stay. A global with none has its initializer.
    Truncate(usize),
    /// Those of this range are zero.
    Zero { start: usize, end: usize },
}

pub(super) fn set_bytes(input: &mut Input, memory: Memory, change: Bytes) -> Option<()> {
    let bytes = match memory {
        Memory::Buffer(index) => input.buffers.get_mut(index)?,
        Memory::Global(index) => input.globals.get_mut(index)?,
    };
    match change {
        Bytes::Truncate(length) => bytes.truncate(length),
        Bytes::Zero { start, end } => bytes.get_mut(start..end)?.fill(0),
    }
    Some(())
}

pub(super) fn drop_buffer(draft: &mut Draft, dropped: usize) -> Option<()> {
    let input = draft.input.as_mut().filter(|input| dropped < input.buffers.len())?;
    // Integers too, since a program may turn one into a pointer.
    for bits in draft.args.values_mut().flatten() {
        if let Some((index, offset)) = input.locate(*bits).filter(|(index, _)| *index > dropped) {
            *bits = u128::from(Input::buffer_address(index - 1)) + offset as u128;
        }
    }
    input.buffers.remove(dropped);
    Some(())
}
