//! For one operation on numbers, an operand that gives a wanted result.

use foldcheck_ir::{BinaryOp, Flags, IntPredicate, Scalar, Width};

/// A number that stands in this relation to `other`, as near to it as can be or at an extreme.
pub(super) fn satisfying(
    predicate: IntPredicate,
    width: Width,
    other: u128,
    start: usize,
) -> Option<u128> {
    let candidates = [other, other.wrapping_add(1), other.wrapping_sub(1), 0, u128::MAX];
    let rotated = candidates.into_iter().cycle().skip(start).take(candidates.len());
    rotated.map(|bits| bits & width.mask()).find(|&bits| predicate.holds(width, bits, other))
}

pub(super) fn invert_integer(
    op: BinaryOp,
    width: Width,
    result: u128,
    own: u128,
    other: u128,
    is_left: bool,
) -> Option<u128> {
    use BinaryOp::*;
    let amount = u32::try_from(other).ok().filter(|&amount| amount < width.bits());
    Some(match (op, is_left) {
        (Add, _) => result.wrapping_sub(other),
        (Sub, true) => result.wrapping_add(other),
        (Sub, false) => other.wrapping_sub(result),
        (Xor, _) => result ^ other,
        (Mul, _) => {
            let odd = other.checked_shr(other.trailing_zeros())?;
            // Newton's iteration doubles the correct bits of the inverse modulo 2^128.
            let inverse =
                (0..6).fold(odd, |x, _| x.wrapping_mul(2_u128.wrapping_sub(odd.wrapping_mul(x))));
            (result >> other.trailing_zeros()).wrapping_mul(inverse)
        }
        (Shl, true) => result >> amount? | own & !(width.mask() >> amount?),
        (LShr | AShr, true) => result << amount? | own & ((1 << amount?) - 1),
        (Shl, false) => result.trailing_zeros().checked_sub(other.trailing_zeros())?.into(),
        (LShr, false) => result.leading_zeros().checked_sub(other.leading_zeros())?.into(),
        (UDiv | SDiv, true) => result.wrapping_mul(other),
        (URem | SRem, true) => result,
        (AShr | UDiv | SDiv | URem | SRem, false)
        | (And | Or | FAdd | FSub | FMul | FDiv | FRem, _) => return None,
    })
}

pub(super) fn invert_float(
    op: BinaryOp,
    scalar: Scalar,
    result: u128,
    other: u128,
    is_left: bool,
) -> Option<u128> {
    use BinaryOp::*;
    let (result, other) = (scalar.float_value(result)?, scalar.float_value(other)?);
    Some(scalar.float_bits(match (op, is_left) {
        (FAdd, _) => result - other,
        (FSub, true) => result + other,
        (FSub, false) => other - result,
        (FMul, _) => result / other,
        (FDiv, true) => result * other,
        (FDiv, false) => other / result,
        (FRem, _) => result,
        (Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor, _) => {
            return None;
        }
    }))
}

/// A left operand near `lhs` with which an integer operation is not poison.
pub(super) fn keeping_promise(
    op: BinaryOp,
    flags: Flags,
    width: Width,
    lhs: u128,
    rhs: u128,
) -> Option<u128> {
    use BinaryOp::*;
    let amount = u32::try_from(rhs).ok().filter(|&amount| amount < width.bits());
    let room = !rhs & width.mask();
    let shrunk = |bits: u32| match flags.contains(Flags::NUW) {
        true => lhs.checked_shr(bits + 1).unwrap_or(0),
        false => (width.signed(lhs) >> bits.min(127)) as u128,
    };
    Some(match op {
        UDiv => lhs - lhs.checked_rem(rhs)?,
        SDiv => lhs.wrapping_sub(width.signed(lhs).checked_rem(width.signed(rhs))? as u128),
        LShr | AShr => lhs >> amount? << amount?,
        Shl => shrunk(amount?),
        Mul => shrunk(u128::BITS - rhs.min(room).leading_zeros() + 1),
        Sub => lhs & !width.sign_bit() | rhs,
        Add | Or => lhs & room,
        URem | SRem | And | Xor | FAdd | FSub | FMul | FDiv | FRem => return None,
    })
}
