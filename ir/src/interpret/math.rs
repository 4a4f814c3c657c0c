//! The intrinsics of `<math.h>`, on one lane.

use std::cmp::Ordering;

use super::float::{computed, either_sign, number};
use super::{Lane, float, integer};
use crate::float::Rounding;
use crate::{BinaryOp, Flags, Float, Scalar};

/// What a minimum or a maximum makes of a NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OfNan {
    /// `minnum`: a quiet one loses. Releases differ on a signalling one, and on the order of zeros.
    MayLose,
    /// `minimum`.
    Wins,
    /// `minimumnum`.
    Loses,
}

fn unary(from: Scalar, to: Scalar, lane: Lane, compute: impl Fn(Float) -> Option<Lane>) -> Lane {
    either_sign(from, to, lane, |lane| {
        number(from, lane).and_then(&compute).unwrap_or_else(|| Lane::opaque(false, &[lane]))
    })
}

pub(super) fn sqrt(scalar: Scalar, lane: Lane) -> Lane {
    unary(scalar, scalar, lane, |value| Some(computed(scalar, value.sqrt()?)))
}

pub(super) fn round(rounding: Rounding, scalar: Scalar, lane: Lane) -> Lane {
    unary(scalar, scalar, lane, |value| Some(computed(scalar, value.round(rounding))))
}

/// A number that does not fit gives any integer.
pub(super) fn round_to_integer(rounding: Rounding, from: Scalar, to: Scalar, lane: Lane) -> Lane {
    unary(from, to, lane, |value| {
        let (bits, fits) = value.round(rounding).to_integer(true, to.width());
        fits.then_some(Lane::exact(bits))
    })
}

pub(super) fn saturating_convert(signed: bool, from: Scalar, to: Scalar, lane: Lane) -> Lane {
    unary(from, to, lane, |value| Some(Lane::exact(value.to_integer(signed, to.width()).0)))
}

pub(super) fn is_in_class(scalar: Scalar, lane: Lane, classes: u128) -> Lane {
    // A computed NaN may be of either kind.
    let is_open = lane.is_any_nan() && matches!(classes & 3, 1 | 2);
    unary(scalar, Scalar::I1, lane, |it| {
        (!is_open).then(|| Lane::exact((it.class() & classes != 0).into()))
    })
}

pub(super) fn fused(scalar: Scalar, args: &[Lane]) -> Lane {
    match [0, 1, 2].map(|index| number(scalar, args[index])) {
        [Some(a), Some(b), Some(addend)] => computed(scalar, a.mul_add(b, addend)),
        _ => Lane::opaque(false, args),
    }
}

/// `llvm.fmuladd`, which may round once or twice.
pub(super) fn maybe_fused(scalar: Scalar, args: &[Lane]) -> Lane {
    let product = float::binary(BinaryOp::FMul, Flags::NONE, scalar, args[0], args[1]);
    let twice = float::binary(BinaryOp::FAdd, Flags::NONE, scalar, product, args[2]);
    integer::either(scalar.width(), fused(scalar, args), twice)
}

/// The lesser or the greater of two.
pub(super) fn extreme(
    wanted: Ordering,
    of_nan: OfNan,
    scalar: Scalar,
    lhs: Lane,
    rhs: Lane,
) -> Lane {
    let (nan, width) = (Lane::any_nan(scalar), scalar.width());
    let choose = |lhs: Lane, rhs: Lane| {
        let Some((a, b)) = number(scalar, lhs).zip(number(scalar, rhs)) else {
            return Lane::opaque(false, &[lhs, rhs]);
        };
        let (other, may_signal) = match (a.compare(b), a.is_nan()) {
            (Some(Ordering::Equal), _) if of_nan == OfNan::MayLose => {
                return integer::either(width, lhs, rhs);
            }
            (Some(order), _) => {
                let order = order.then(b.is_negative().cmp(&a.is_negative()));
                return if order == wanted { lhs } else { rhs };
            }
            (None, true) if b.is_nan() => return nan,
            (None, true) => (rhs, lhs.is_any_nan() || a.is_signalling()),
            (None, false) => (lhs, rhs.is_any_nan() || b.is_signalling()),
        };
        match of_nan {
            OfNan::Wins => nan,
            OfNan::MayLose if may_signal => integer::either(width, nan, other),
            OfNan::MayLose | OfNan::Loses => other,
        }
    };
    either_sign(scalar, scalar, lhs, |lhs| either_sign(scalar, scalar, rhs, |rhs| choose(lhs, rhs)))
}
