//! Arithmetic and compares on addresses, whose objects are known where their bits are not.

use super::lane::{Kind, Lane};
use super::memory::Memory;
use crate::{BinaryOp, Flags, Input, IntPredicate, Width};

const ADDRESS: Width = crate::Scalar::Ptr.width();
/// How far the registers of one device are taken to reach from any of them.
const DEVICE_BYTES: u128 = 1 << 20;

/// `pointer` plus `distance`. It keeps its object.
fn moved(width: Width, pointer: Lane, distance: u128) -> Lane {
    let unknown = match pointer.unknown {
        u128::MAX => u128::MAX,
        unknown => (unknown | unknown.wrapping_neg()) & width.mask(),
    };
    Lane { bits: pointer.bits.wrapping_add(distance) & width.mask(), unknown, ..pointer }
}

/// `pointer` plus some bytes, without any promise.
pub(super) fn offset(pointer: Lane, bytes: u32) -> Lane {
    if pointer.is_indeterminate() { pointer } else { moved(ADDRESS, pointer, bytes.into()) }
}

/// An `and` that rounds an address down, to an alignment that its object has.
pub(super) fn masked(width: Width, pointer: Lane, mask: Lane) -> Option<Lane> {
    let cleared = !mask.as_number()? & width.mask();
    let rounds_down = cleared.wrapping_add(1).is_power_of_two() && cleared & pointer.unknown == 0;
    (matches!(pointer.kind, Kind::Pointer(_)) && rounds_down)
        .then_some(Lane { bits: pointer.bits & !cleared, ..pointer })
}

/// An `add`, `sub` or `and` on an address, whose result follows from the object though bits are unknown.
pub(super) fn arithmetic(
    memory: &Memory,
    op: BinaryOp,
    flags: Flags,
    width: Width,
    lhs: Lane,
    rhs: Lane,
) -> Option<Lane> {
    let is_number = |lane: Lane| lane.as_number().is_some();
    let is_address = |lane: Lane| matches!(lane.kind, Kind::Pointer(_));
    let (adds, subtracts) = (op == BinaryOp::Add, op == BinaryOp::Sub);
    if !flags.is_empty() {
        None
    } else if op == BinaryOp::And && lhs.unknown != 0 {
        masked(width, lhs, rhs)
    } else if adds && is_address(lhs) && is_number(rhs) {
        Some(moved(width, lhs, rhs.bits))
    } else if adds && is_number(lhs) && is_address(rhs) {
        Some(moved(width, rhs, lhs.bits))
    } else if subtracts && is_address(lhs) && is_number(rhs) {
        Some(moved(width, lhs, rhs.bits.wrapping_neg()))
    } else if subtracts && is_address(lhs) && memory.object_of(lhs) == memory.object_of(rhs) {
        Some(Lane::exact(lhs.bits.wrapping_sub(rhs.bits) & width.mask()))
    } else {
        None
    }
}

/// A compare whose answer follows from the objects alone.
pub(super) fn compare(
    memory: &Memory,
    predicate: IntPredicate,
    width: Width,
    lhs: Lane,
    rhs: Lane,
) -> Option<Lane> {
    let answer = match (memory.object_of(lhs), memory.object_of(rhs)) {
        (Some(a), Some(b)) if a == b => {
            let is_ordered =
                !predicate.is_signed() && memory.is_in_bounds(lhs) && memory.is_in_bounds(rhs);
            (predicate.is_equality() || is_ordered)
                .then(|| predicate.holds(width, lhs.bits, rhs.bits))?
        }
        _ if let (Kind::Function(a), Kind::Function(b)) = (lhs.kind, rhs.kind) => {
            let is_known = predicate.is_equality() && (a == b || !memory.may_be_merged(a, b));
            is_known.then_some((a == b) == (predicate == IntPredicate::Eq))?
        }
        _ => {
            // No global, alloca or function lies at null, at a callback or in a buffer.
            let is_taken = |at| at == 0 || Input::locate_callback(at).is_some();
            let is_distinct = |lane: Lane| {
                lane.as_number().is_some_and(is_taken)
                    || matches!(lane.kind, Kind::Function(_))
                    || memory.points_at_a_byte(memory.with_object(lane))
            };
            (predicate.is_equality() && is_distinct(lhs) && is_distinct(rhs))
                .then_some(predicate == IntPredicate::Ne)?
        }
    };
    Some(Lane::exact(answer.into()))
}

/// One index of a `getelementptr`: its width and lane, and the bytes that a unit of it adds.
pub(super) type Term = (Width, Lane, u32);

pub(super) fn gep(
    memory: &Memory,
    inbounds: bool,
    base: Lane,
    terms: impl Iterator<Item = Term>,
) -> Lane {
    let mut pointer = memory.with_object(base);
    let device = |lane: Lane| lane.as_number().filter(|&at| Input::is_device_address(at as u32));
    let first = device(pointer);
    let is_inside = |lane: Lane| match first {
        Some(first) => device(lane).is_some_and(|at| at.abs_diff(first) <= DEVICE_BYTES),
        None => memory.is_in_bounds(lane),
    };
    let mut in_bounds = is_inside(pointer);
    let mut has_moved = false;
    for (width, index, scale) in terms {
        let is_tracked = pointer.unknown == 0 || matches!(pointer.kind, Kind::Pointer(_));
        let (Some(bits), true) = (index.as_exact(), is_tracked) else {
            pointer = Lane::opaque(inbounds, &[pointer, index]);
            continue;
        };
        let distance = i128::from(width.signed(bits) as i64) * i128::from(scale);
        pointer = moved(ADDRESS, pointer, distance as u128);
        let fits = i32::try_from(distance).is_ok() && i32::try_from(width.signed(bits)).is_ok();
        in_bounds &= fits && is_inside(pointer);
        has_moved |= distance != 0;
    }
    // An offset from null, or from any pointer to no object, may not reach an object.
    if memory.with_object(pointer) != pointer {
        return Lane::opaque(inbounds, &[pointer]);
    }
    match (inbounds && !in_bounds && !pointer.is_poison(), has_moved) {
        (false, _) => pointer,
        (true, true) => Lane::POISON,
        (true, false) if pointer.as_exact() == Some(0) => pointer,
        // Releases differ on whether adding nothing to a stray pointer is poison.
        (true, false) => Lane::MAYBE_POISON,
    }
}
