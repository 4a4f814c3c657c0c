//! The arguments for a `...`.
//!
//! Front ends walk a `va_list` themselves, so its layout is part of a program's meaning. The AAPCS
//! makes it one pointer into a row of words, in which a double word starts at a multiple of 8.

use super::cells::{self, Cell};
use super::{Dropped, Lane, Lanes, Run, State, pointer};
use crate::{Align, ByteOrder, Passing, Signature, Type};

const ODD_ARGUMENT: Dropped =
    Dropped::Unmodelled("a variadic function gets a value that C does not pass");

/// The alignment and the size that a scalar has among the arguments.
fn slot(ty: Type) -> Run<(u32, u32)> {
    match ty.total_bits() {
        _ if !ty.is_scalar() => Err(ODD_ARGUMENT),
        ..=32 => Ok((4, 4)),
        64 => Ok((8, 8)),
        _ => Err(ODD_ARGUMENT),
    }
}

/// How far the first variadic argument is past a multiple of 8.
fn skew(signature: &Signature) -> Run<u32> {
    let mut end = 0_u32;
    for param in signature.fixed() {
        if let Passing::ByValue { bytes, align } = param.passing {
            end = end.next_multiple_of(align.bytes().clamp(4, 8)) + bytes.next_multiple_of(4);
            continue;
        }
        for leaf in param.ty.leaves() {
            let (align, size) = slot(leaf)?;
            end = end.next_multiple_of(align) + size;
        }
    }
    Ok(end % 8)
}

/// The cells of these arguments, from the multiple of 8 before the first.
pub(super) fn lay_out(
    signature: &Signature,
    types: &[Type],
    lanes: &[Lane],
    order: ByteOrder,
) -> Run<Vec<Cell>> {
    if types.is_empty() {
        return Ok(Vec::new());
    }
    let mut area = vec![Cell::UNDEF; skew(signature)? as usize];
    for (leaf, lane) in types.iter().flat_map(|ty| ty.leaves()).zip(lanes) {
        let (align, size) = slot(leaf)?;
        let start = area.len().next_multiple_of(align as usize);
        area.resize(start + size as usize, Cell::UNDEF);
        // A narrow value is in the low bits of its word.
        let start =
            start + if order == ByteOrder::Big { size - leaf.store_size() } else { 0 } as usize;
        cells::write(&mut area[start..][..leaf.store_size() as usize], leaf, &[*lane], order);
    }
    Ok(area)
}

/// Cells as words, the last filled with `undef`.
pub(super) fn words(cells: &[Cell], order: ByteOrder) -> Run<Vec<Lane>> {
    let word = |chunk: &[Cell]| {
        let (mut whole, mut lane) = ([Cell::UNDEF; 4], [Lane::POISON]);
        whole[..chunk.len()].copy_from_slice(chunk);
        cells::read(&whole, Type::I32, &mut lane, order).map(|()| lane[0])
    };
    cells.chunks(4).map(word).collect()
}

/// What a declared function is passed on. It owns as much stack as its signature says.
pub(super) fn forwarded_words(
    signature: &Signature,
    area: &[Cell],
    order: ByteOrder,
) -> Run<Vec<Lane>> {
    let words = words(area.get(skew(signature)? as usize..).unwrap_or_default(), order)?;
    match signature.fixed().len() + words.len() == signature.params.len() {
        true => Ok(words),
        false => Err(Dropped::Unmodelled(
            "`musttail` passes on another number of words than an entry gets",
        )),
    }
}

impl State {
    /// Puts the arguments into the new frame, for `llvm.va_start`.
    pub(super) fn begin_variadic(&mut self, signature: &Signature, area: &[Cell]) -> Run<()> {
        let skew = skew(signature)?;
        let start = self.memory.allocate(skew.max(area.len() as u32), Align::DOUBLE_WORD, true)?;
        self.memory.fill(start, area)?;
        self.variadic_lists.push(pointer::offset(start, skew));
        Ok(())
    }

    /// The cells of the running function's own, for a `musttail` call.
    pub(super) fn forwarded(&mut self) -> Run<Vec<Cell>> {
        let start = Lane { bits: 0, ..*self.variadic_lists.last().ok_or(Dropped::WrongInput)? };
        let size = self.memory.bytes_behind(start).unwrap_or(0);
        let range = self.memory.access(start, size as u128, Align::BYTE, false)?;
        Ok(self.memory.cells()[range].to_vec())
    }

    /// `va_arg`.
    pub(super) fn next_variadic(&mut self, list: Lane, ty: Type) -> Run<Lanes> {
        let ((align, size), next) = (slot(ty)?, self.read(list, Type::PTR, Align::WORD)?[0]);
        if self.memory.order == ByteOrder::Big && ty.store_size() < size {
            return Err(ODD_ARGUMENT);
        }
        if next.unknown & u128::from(align - 1) != 0 {
            return Err(Dropped::Unspecified);
        }
        let padding = if align > 4 { (next.bits as u32).wrapping_neg() % align } else { 0 };
        let address = pointer::offset(next, padding);
        self.write(list, Type::PTR, Align::WORD, &[pointer::offset(address, size)])?;
        self.read(address, ty, ty.align())
    }
}
