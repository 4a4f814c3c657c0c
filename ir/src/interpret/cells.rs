//! How values are cut into bytes of memory and put together again.

use smallvec::SmallVec;

use super::lane::{Kind, Lane};
use super::memory::{FunctionId, ObjectId};
use super::{Dropped, ExpectedByte, Lanes, Run};
use crate::{ByteOrder, Member, Scalar, Type, Width};

/// What a load learns from the store that wrote a byte, if it reads all that the store wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Writer {
    Any,
    /// A type that is not whole bytes, which only a load of that type may read.
    Narrow {
        width: Width,
        lanes: u8,
    },
    Nan(Scalar),
    Pointer(ObjectId),
    Function(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Taint {
    None,
    Undef,
    Poison,
}

/// One byte.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    bits: u8,
    unknown: u8,
    taint: Taint,
    /// Which byte of the writer's value this is.
    part: u8,
    writer: Writer,
}

impl Cell {
    pub(super) const UNDEF: Self = Self { unknown: u8::MAX, taint: Taint::Undef, ..Self::exact(0) };

    pub(super) const fn exact(bits: u8) -> Self {
        Self { bits, unknown: 0, taint: Taint::None, part: 0, writer: Writer::Any }
    }

    /// Whether the byte can be overwritten without making a later load undefined.
    pub(super) fn is_plain_data(self) -> bool {
        matches!(self.writer, Writer::Any | Writer::Nan(_))
    }
}

fn narrow_writer(ty: Type) -> Option<Writer> {
    let (width, lanes) = (ty.width(), if ty.is_vector() { ty.lane_count() as u8 } else { 0 });
    (!(width.bits() * ty.lane_count() as u32).is_multiple_of(8))
        .then_some(Writer::Narrow { width, lanes })
}

fn is_written_by(cells: &[Cell], writer: Writer) -> bool {
    cells.iter().enumerate().all(|(part, cell)| cell.writer == writer && cell.part == part as u8)
}

fn cells_of(member: &Member) -> std::ops::Range<usize> {
    member.offset as usize..(member.offset + member.ty.store_size()) as usize
}

pub(super) fn write(cells: &mut [Cell], ty: Type, lanes: &[Lane], order: ByteOrder) {
    if ty.is_aggregate() {
        cells.fill(Cell::UNDEF);
        for it in ty.members() {
            write(&mut cells[cells_of(it)], it.ty, &lanes[it.lanes()], order);
        }
    } else if order == ByteOrder::Big {
        write_little_endian(cells, ty, &Lanes::from_iter(lanes.iter().rev().copied()));
        cells.reverse();
    } else {
        write_little_endian(cells, ty, lanes);
    }
}

fn write_little_endian(cells: &mut [Cell], ty: Type, lanes: &[Lane]) {
    let lane_bytes = ty.width().bits() as usize / 8;
    if ty.width().bits().is_multiple_of(8) && lanes.iter().all(|lane| lane.as_number().is_some()) {
        for (cells, lane) in cells.chunks_mut(lane_bytes).zip(lanes) {
            write_bytes(cells, &lane.bits.to_le_bytes());
        }
        return;
    }
    // A compiler may delete a store of `undef`, so it does not count as a store of this type.
    let narrow = narrow_writer(ty).filter(|_| !lanes.iter().all(|lane| lane.is_indeterminate()));
    for (part, cell) in cells.iter_mut().enumerate() {
        *cell = Cell {
            taint: Taint::None,
            part: part as u8,
            writer: narrow.unwrap_or(Writer::Any),
            ..Cell::UNDEF
        };
    }
    let width = ty.width().bits() as usize;
    for (index, lane) in lanes.iter().enumerate() {
        let (start, end) = (index * width, (index + 1) * width);
        let (taint, writer) = match lane.kind {
            Kind::Poison | Kind::MaybePoison => (Taint::Poison, None),
            Kind::Undef => (Taint::Undef, None),
            Kind::Nan(scalar) => (Taint::None, Some(Writer::Nan(scalar))),
            Kind::Pointer(object) => (Taint::None, Some(Writer::Pointer(object))),
            Kind::Function(function) => (Taint::None, Some(Writer::Function(function))),
            Kind::Plain => (Taint::None, None),
        };
        for (part, cell) in cells[start / 8..end.div_ceil(8)].iter_mut().enumerate() {
            let byte = |bits: u128| match (8 * part).checked_sub(start % 8) {
                Some(shift) => bits.unbounded_shr(shift as u32) as u8,
                None => (bits << (start % 8)) as u8,
            };
            let covered = byte(ty.width().mask());
            cell.bits |= byte(lane.bits);
            cell.unknown = cell.unknown & !covered | byte(lane.unknown) & covered;
            cell.taint = cell.taint.max(taint);
            if let Some(writer) = writer.filter(|_| width.is_multiple_of(8)) {
                (cell.writer, cell.part) = (writer, part as u8);
            }
        }
    }
}

pub(super) fn read(cells: &[Cell], ty: Type, lanes: &mut [Lane], order: ByteOrder) -> Run<()> {
    if ty.is_aggregate() {
        let mut members = ty.members().iter();
        members.try_for_each(|it| read(&cells[cells_of(it)], it.ty, &mut lanes[it.lanes()], order))
    } else if order == ByteOrder::Big {
        let reversed = SmallVec::<[Cell; 16]>::from_iter(cells.iter().rev().copied());
        read_little_endian(&reversed, ty, lanes).map(|()| lanes.reverse())
    } else {
        read_little_endian(cells, ty, lanes)
    }
}

fn read_little_endian(cells: &[Cell], ty: Type, lanes: &mut [Lane]) -> Run<()> {
    if narrow_writer(ty).is_some_and(|writer| !is_written_by(cells, writer)) {
        return Err(Dropped::Undefined(
            "a load of a type that is not whole bytes, which no such store wrote",
        ));
    }
    let width = ty.width().bits() as usize;
    for (index, lane) in lanes.iter_mut().enumerate() {
        let start = index * width;
        *lane = read_lane(&cells[start / 8..(start + width).div_ceil(8)], start % 8, ty.width());
    }
    Ok(())
}

fn read_lane(cells: &[Cell], skipped_bits: usize, width: Width) -> Lane {
    let (mut bits, mut unknown, mut taint) = (0_u128, 0_u128, Taint::None);
    for (index, cell) in cells.iter().enumerate().rev() {
        let skipped = if index == 0 { skipped_bits } else { 0 };
        bits = bits << (8 - skipped) | u128::from(cell.bits >> skipped);
        unknown = unknown << (8 - skipped) | u128::from(cell.unknown >> skipped);
        taint = taint.max(cell.taint);
    }
    let source: &[Lane] = match taint {
        Taint::None => &[],
        Taint::Undef => &[Lane::UNDEF],
        Taint::Poison => &[Lane::POISON],
    };
    let lane = Lane::partial(width, bits, unknown, source);
    let is_whole =
        |writer| width.bits() as usize == 8 * cells.len() && is_written_by(cells, writer);
    match cells[0].writer {
        writer @ Writer::Pointer(object) if cells.len() >= 4 && is_whole(writer) => {
            Lane { bits, kind: Kind::Pointer(object), ..lane }
        }
        writer @ Writer::Nan(scalar) if width == scalar.width() && is_whole(writer) => {
            Lane { kind: Kind::Nan(scalar), ..lane }
        }
        writer @ Writer::Function(function) if cells.len() == 4 && is_whole(writer) => {
            Lane { kind: Kind::Function(function), ..lane }
        }
        Writer::Any
        | Writer::Narrow { .. }
        | Writer::Nan(_)
        | Writer::Pointer(_)
        | Writer::Function(_) => lane,
    }
}

pub(super) fn write_bytes(cells: &mut [Cell], bytes: &[u8]) {
    for (cell, &byte) in cells.iter_mut().zip(bytes) {
        *cell = Cell::exact(byte);
    }
}

/// What a correct build must have in these cells.
pub(super) fn expected(cells: &[Cell]) -> impl Iterator<Item = ExpectedByte> + Clone {
    cells.iter().map(|cell| {
        let is_poison = cell.taint == Taint::Poison;
        let known = if is_poison { 0 } else { !cell.unknown };
        ExpectedByte { bits: cell.bits & known, known, is_poison }
    })
}
