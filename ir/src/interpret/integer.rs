//! Integer arithmetic, compares and selects on one lane.

use super::lane::{Kind, Lane};
use super::{Dropped, Run};
use crate::{BinaryOp, Flags, IntPredicate, Width};

#[inline]
pub(super) fn binary(op: BinaryOp, flags: Flags, width: Width, lhs: Lane, rhs: Lane) -> Run<Lane> {
    if op.is_division() {
        check_division(op, width, lhs, rhs)?;
    }
    if lhs.unknown | rhs.unknown != 0 {
        return Ok(inexact(op, flags, width, lhs, rhs));
    }
    Ok(exact(op, flags, width, lhs.bits, rhs.bits).map_or(Lane::POISON, Lane::exact))
}

/// For a divisor other than zero. `None` is poison.
#[inline(always)]
pub(super) fn exact(op: BinaryOp, flags: Flags, width: Width, a: u128, b: u128) -> Option<u128> {
    let is_poison = (op.is_shift() && b >= width.bits().into())
        || (!flags.is_empty() && breaks_promise(op, flags, width, a, b));
    (!is_poison).then(|| wrapping(op, width, a, b))
}

fn check_division(op: BinaryOp, width: Width, lhs: Lane, rhs: Lane) -> Run<()> {
    let may_overflow = || {
        matches!(op, BinaryOp::SDiv | BinaryOp::SRem)
            && rhs.admits(width, width.mask())
            && lhs.admits(width, width.sign_bit())
    };
    if rhs.known_bits() == 0 {
        rhs.decide()?;
    } else if may_overflow() {
        rhs.decide()?;
        lhs.decide()?;
    } else {
        return Ok(());
    }
    Err(Dropped::Undefined("a division by zero or with overflow"))
}

/// For a divisor other than zero, and a shift amount below the width.
#[inline(always)]
pub(super) fn wrapping(op: BinaryOp, width: Width, a: u128, b: u128) -> u128 {
    use BinaryOp::*;
    let bits = match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv => a / b,
        URem => a % b,
        SDiv => width.signed(a).wrapping_div(width.signed(b)) as u128,
        SRem => width.signed(a).wrapping_rem(width.signed(b)) as u128,
        Shl => a << b,
        LShr => a >> b,
        AShr => (width.signed(a) >> b) as u128,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("an operator on floats"),
    };
    bits & width.mask()
}

/// Whether `add`, `sub`, `mul` or `shl` wraps, when its operands are read as signed or unsigned.
pub(super) fn overflows(op: BinaryOp, signed: bool, width: Width, a: u128, b: u128) -> bool {
    use BinaryOp::*;
    let (result, [x, y]) = (wrapping(op, width, a, b), [a, b].map(|bits| width.signed(bits)));
    let (as_unsigned, as_signed) = match op {
        Add => (a.checked_add(b), x.checked_add(y)),
        Sub => (a.checked_sub(b), x.checked_sub(y)),
        Mul => (a.checked_mul(b), x.checked_mul(y)),
        Shl => return if signed { width.signed(result) >> b != x } else { result >> b != a },
        UDiv | SDiv | URem | SRem | LShr | AShr | And | Or | Xor | FAdd | FSub | FMul | FDiv
        | FRem => return false,
    };
    if signed { as_signed != Some(width.signed(result)) } else { as_unsigned != Some(result) }
}

fn breaks_promise(op: BinaryOp, flags: Flags, width: Width, a: u128, b: u128) -> bool {
    use BinaryOp::*;
    match op {
        Or => a & b != 0,
        UDiv => wrapping(URem, width, a, b) != 0,
        SDiv => wrapping(SRem, width, a, b) != 0,
        LShr | AShr => a >> b << b != a,
        Add | Sub | Mul | Shl => {
            (flags.contains(Flags::NUW) && overflows(op, false, width, a, b))
                || (flags.contains(Flags::NSW) && overflows(op, true, width, a, b))
        }
        URem | SRem | And | Xor | FAdd | FSub | FMul | FDiv | FRem => false,
    }
}

/// For operands that may be partly unknown, and a divisor that cannot be zero.
#[cold]
pub(super) fn inexact(op: BinaryOp, flags: Flags, width: Width, lhs: Lane, rhs: Lane) -> Lane {
    use BinaryOp::*;
    let operands = [lhs, rhs];
    let ([a, most_a, ..], [b, most_b, ..]) = (lhs.extremes(width), rhs.extremes(width));
    if op.is_shift() && b >= width.bits().into() {
        return Lane::POISON;
    }
    // If any values give poison, then some at a corner do, except for a division's remainder.
    if (op.is_division() && !flags.is_empty())
        || Lane::corners(width, operands).any(|(a, b)| exact(op, flags, width, a, b).is_none())
    {
        return Lane::opaque(true, &operands);
    }
    let compute = |a, b| wrapping(op, width, a, b);
    let (bits, either) = (compute(a, b), lhs.unknown | rhs.unknown);
    let unknown = match op {
        And | Or => bits ^ compute(most_a, most_b),
        Xor => either,
        // A carry is known if it is the same for the least result and the greatest.
        Add => either | bits ^ compute(most_a, most_b),
        Sub => either | compute(a, most_b) ^ compute(most_a, b),
        Mul => {
            // Trailing zeros in one factor move the other's unknown bits up.
            let zeros =
                |unknown: u128, other: u128| unknown.trailing_zeros() + other.trailing_zeros();
            let known_low = zeros(lhs.unknown, most_b).min(zeros(rhs.unknown, most_a));
            let product = |a, b| (!overflows(Mul, false, width, a, b)).then(|| compute(a, b));
            u128::MAX.checked_shl(known_low).unwrap_or(0)
                & Lane::bounded(width, operands, product).unknown
        }
        // A shift of two registers uses its amount several times.
        Shl | LShr | AShr if rhs.kind == Kind::Undef => u128::MAX,
        Shl | LShr | AShr => (b..=most_b)
            .filter(|&amount| rhs.admits(width, amount))
            .map(|amount| compute(most_a ^ a, amount) | compute(a, amount) ^ bits)
            .fold(0, |all, unknown| all | unknown),
        UDiv | SDiv => return Lane::bounded(width, operands, |a, b| Some(compute(a, b))),
        URem if rhs.unknown == 0 && b.is_power_of_two() => lhs.unknown & (b - 1),
        URem if lhs.kind == Kind::Undef || rhs.kind == Kind::Undef => u128::MAX,
        URem => u128::MAX.checked_shr(most_a.min(most_b - 1).leading_zeros()).unwrap_or(0),
        SRem | FAdd | FSub | FMul | FDiv | FRem => u128::MAX,
    };
    Lane::partial(width, bits, unknown, &operands)
}

#[inline]
pub(super) fn compare(
    predicate: IntPredicate,
    flags: Flags,
    width: Width,
    lhs: Lane,
    rhs: Lane,
) -> Lane {
    if lhs.unknown | rhs.unknown != 0 {
        return compare_inexact(predicate, flags, width, lhs, rhs);
    }
    let signs_differ = !flags.is_empty() && (lhs.bits ^ rhs.bits) & width.sign_bit() != 0;
    Lane::exact_or_poison(predicate.holds(width, lhs.bits, rhs.bits).into(), signs_differ)
}

#[cold]
fn compare_inexact(
    predicate: IntPredicate,
    flags: Flags,
    width: Width,
    lhs: Lane,
    rhs: Lane,
) -> Lane {
    let operands = [lhs, rhs];
    let may_differ = lhs.unknown | rhs.unknown | lhs.bits ^ rhs.bits;
    if !flags.is_empty() && may_differ & width.sign_bit() != 0 {
        return Lane::opaque(true, &operands);
    }
    let (answer, is_certain) = if predicate.is_equality() {
        let differ = (lhs.bits ^ rhs.bits) & !(lhs.unknown | rhs.unknown) != 0;
        (predicate == IntPredicate::Ne, differ)
    } else {
        let bias = if predicate.is_signed() { width.sign_bit() } else { 0 };
        let least = |lane: Lane| (lane.bits ^ bias) & !lane.unknown ^ bias;
        let greatest = |lane: Lane| ((lane.bits ^ bias) | lane.unknown) & width.mask() ^ bias;
        let answer = predicate.holds(width, least(lhs), greatest(rhs));
        (answer, answer == predicate.holds(width, greatest(lhs), least(rhs)))
    };
    Lane::partial(Width::clamped(1), answer.into(), (!is_certain).into(), &operands)
}

#[inline]
pub(super) fn select(width: Width, condition: Lane, if_true: Lane, if_false: Lane) -> Lane {
    match condition.as_exact() {
        Some(0) => if_false,
        Some(_) => if_true,
        None if condition.is_poison() => condition,
        None if if_true == if_false => if_true,
        None if if_true.is_poison() || if_false.is_poison() => Lane::MAYBE_POISON,
        None => {
            let unknown = if_true.unknown | if_false.unknown | (if_true.bits ^ if_false.bits);
            Lane::partial(width, if_true.bits, unknown, &[condition, if_true, if_false])
        }
    }
}

/// A lane that may be either of two.
pub(super) fn either(width: Width, one: Lane, other: Lane) -> Lane {
    select(width, Lane::opaque(false, &[]), one, other)
}

pub(super) fn freeze(lane: Lane) -> Lane {
    if lane.is_indeterminate() { Lane { kind: Kind::Plain, ..lane } } else { lane }
}
