//! Floating-point arithmetic and compares on one lane.

use super::integer;
use super::lane::{Kind, Lane};
use crate::{BinaryOp, Flags, Float, FloatPredicate, Scalar};

/// The number in a lane, if that much is known.
pub(super) fn number(scalar: Scalar, lane: Lane) -> Option<Float> {
    if lane.kind == Kind::Nan(scalar) {
        Some(Float::nan(scalar))
    } else {
        Float::new(scalar, lane.as_exact()?)
    }
}

/// The numbers that decide an operation. Beside a NaN, the other operand need not be known.
#[inline]
fn numbers(scalar: Scalar, lhs: Lane, rhs: Lane) -> Option<(Float, Float)> {
    match (number(scalar, lhs), number(scalar, rhs)) {
        (Some(a), Some(b)) => Some((a, b)),
        (Some(known), None) | (None, Some(known)) => {
            (known.is_nan() && !lhs.is_poison() && !rhs.is_poison()).then_some((known, known))
        }
        (None, None) => None,
    }
}

/// Whether a bit of the exponent is known to be zero.
fn is_finite(scalar: Scalar, lane: Lane) -> bool {
    !(lane.bits | lane.unknown) & scalar.infinity() != 0
}

/// The lane for a computed number.
pub(super) fn computed(scalar: Scalar, value: Float) -> Lane {
    if value.is_nan() { Lane::any_nan(scalar) } else { Lane::exact(value.bits()) }
}

/// A lane that has been through arithmetic, which keeps no NaN's bits.
pub(super) fn quieted(scalar: Scalar, lane: Lane) -> Lane {
    number(scalar, lane).map_or(lane, |value| computed(scalar, value))
}

/// The positive number, if the lane is a zero or an infinity of unknown sign, as `nsz` makes them.
fn unsigned(scalar: Scalar, lane: Lane) -> Option<Lane> {
    let is_signless = lane.unknown == scalar.width().sign_bit() && lane.kind == Kind::Plain;
    (is_signless && [0, scalar.infinity()].contains(&lane.bits)).then_some(Lane::exact(lane.bits))
}

/// What `compute` gives for the lane. For a zero or an infinity of unknown sign, that is what the
/// results for both signs have in common.
pub(super) fn either_sign(
    from: Scalar,
    to: Scalar,
    lane: Lane,
    compute: impl Fn(Lane) -> Lane,
) -> Lane {
    let Some(positive) = unsigned(from, lane) else { return compute(lane) };
    let [a, b] = [positive, Lane::exact(lane.bits | lane.unknown)].map(compute);
    integer::either(to.width(), a, b)
}

/// Under `nsz`, a lane that may be zero has either sign.
#[inline]
pub(super) fn free_zero(flags: Flags, scalar: Scalar, lane: Lane) -> Lane {
    let sign = scalar.width().sign_bit();
    if !flags.contains(Flags::NSZ) || lane.known_bits() & !sign != 0 {
        return lane;
    }
    Lane::partial(scalar.width(), lane.bits, lane.unknown | sign, &[lane])
}

/// Gives `result`, unless it or an operand breaks `nnan` or `ninf`.
pub(super) fn check_flags(flags: Flags, scalar: Scalar, checked: &[Lane], result: Lane) -> Lane {
    if (flags & Flags::FINITE).is_empty() {
        return result;
    }
    for &lane in checked {
        match number(scalar, unsigned(scalar, lane).unwrap_or(lane)) {
            None if is_finite(scalar, lane) => {}
            None => return Lane::opaque(true, &[lane]),
            Some(value) if value.is_nan() && flags.contains(Flags::NNAN) => return Lane::POISON,
            Some(value) if value.is_infinite() && flags.contains(Flags::NINF) => {
                return Lane::POISON;
            }
            Some(_) => {}
        }
    }
    result
}

/// A lane that an instruction with these flags passes on without arithmetic.
pub(super) fn under_flags(flags: Flags, scalar: Scalar, lane: Lane) -> Lane {
    check_flags(flags, scalar, &[lane], free_zero(flags, scalar, lane))
}

pub(super) fn binary(op: BinaryOp, flags: Flags, scalar: Scalar, lhs: Lane, rhs: Lane) -> Lane {
    let compute = |lhs, rhs| {
        let Some((a, b)) = numbers(scalar, lhs, rhs) else {
            return Lane::opaque(!(flags & Flags::FINITE).is_empty(), &[lhs, rhs]);
        };
        let result = computed(scalar, a.arithmetic(op, b));
        free_zero(flags, scalar, check_flags(flags, scalar, &[lhs, rhs, result], result))
    };
    let [lhs, rhs] = [lhs, rhs].map(|lane| free_zero(flags, scalar, lane));
    either_sign(scalar, scalar, lhs, |lhs| {
        either_sign(scalar, scalar, rhs, |rhs| compute(lhs, rhs))
    })
}

pub(super) fn compare(
    predicate: FloatPredicate,
    flags: Flags,
    scalar: Scalar,
    lhs: Lane,
    rhs: Lane,
) -> Lane {
    let compute = |lhs, rhs| match numbers(scalar, lhs, rhs) {
        Some((a, b)) => Lane::exact(predicate.holds_for(a.compare(b)).into()),
        None => {
            // `true` and `false` need no number, and `ord` and `uno` only that neither is a NaN.
            let [less, equal, greater, unordered] =
                [-1.0, 0.0, 1.0, f64::NAN].map(|a| predicate.holds(a, 0.0));
            let is_ordered = is_finite(scalar, lhs) && is_finite(scalar, rhs);
            let is_certain =
                less == equal && greater == equal && (is_ordered || unordered == equal);
            Lane::partial(Scalar::I1.width(), equal.into(), (!is_certain).into(), &[lhs, rhs])
        }
    };
    let result = either_sign(scalar, Scalar::I1, lhs, |lhs| {
        either_sign(scalar, Scalar::I1, rhs, |rhs| compute(lhs, rhs))
    });
    check_flags(flags, scalar, &[lhs, rhs], result)
}

/// `magnitude` with the sign bit of `sign`, flipped if `negate`. No other bit changes, even of a NaN.
pub(super) fn with_sign(scalar: Scalar, magnitude: Lane, sign: Lane, negate: bool) -> Lane {
    let bit = scalar.width().sign_bit();
    let bits = magnitude.bits & !bit | (if negate { !sign.bits } else { sign.bits }) & bit;
    let unknown = magnitude.unknown & !bit | sign.unknown & bit;
    let result = Lane::partial(scalar.width(), bits, unknown, &[magnitude, sign]);
    let stays_nan = magnitude.kind == Kind::Nan(scalar) && result.kind == Kind::Plain;
    if stays_nan { Lane { kind: magnitude.kind, ..result } } else { result }
}
