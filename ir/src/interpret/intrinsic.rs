//! What each intrinsic computes.

use super::lane::Lane;
use super::{cast, float, integer};
use crate::BinaryOp::{self, Add, And, Mul, Or, Shl, Sub, Xor};
use crate::IntPredicate::{self, Sgt, Slt};
use crate::{Flags, Intrinsic, Scalar, Width};

/// Takes the operands, then any poison flag, then zeros. `None` is poison, and the caller drops
/// the result's bits above the width.
pub(super) type OnBits = fn(Width, [u64; 3]) -> Option<u64>;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// Lane by lane, on known bits. `inexact` says what follows for other lanes.
    Bits(OnBits),
    /// Lane by lane, from the operands' type, the result's type and lanes that may be unknown.
    Lanes(fn(Scalar, Scalar, &[Lane]) -> Lane),
    /// Combines the lanes of one vector, two at a time.
    Reduction(OnBits),
    /// The wrapped result of an operator, and whether it overflowed.
    Overflow { op: BinaryOp, signed: bool },
}

impl Meaning {
    pub(super) fn of(intrinsic: Intrinsic) -> Self {
        use Intrinsic::*;
        use Meaning::{Bits, Lanes, Overflow, Reduction};
        match intrinsic {
            SAddOverflow => Overflow { op: Add, signed: true },
            UAddOverflow => Overflow { op: Add, signed: false },
            SSubOverflow => Overflow { op: Sub, signed: true },
            USubOverflow => Overflow { op: Sub, signed: false },
            SMulOverflow => Overflow { op: Mul, signed: true },
            UMulOverflow => Overflow { op: Mul, signed: false },
            SAddSat => Bits(|width, [a, b, _]| saturating(Add, true, width, a, b)),
            UAddSat => Bits(|width, [a, b, _]| saturating(Add, false, width, a, b)),
            SSubSat => Bits(|width, [a, b, _]| saturating(Sub, true, width, a, b)),
            USubSat => Bits(|_, [a, b, _]| Some(a.saturating_sub(b))),
            SShlSat => Bits(|width, [a, b, _]| saturating(Shl, true, width, a, b)),
            UShlSat => Bits(|width, [a, b, _]| saturating(Shl, false, width, a, b)),
            FpToSiSat => Lanes(|from, to, args| saturating_convert(true, from, to, args[0])),
            FpToUiSat => Lanes(|from, to, args| saturating_convert(false, from, to, args[0])),
            SMin => Bits(|width, [a, b, _]| Some(first_if(Slt, width, a, b))),
            SMax => Bits(|width, [a, b, _]| Some(first_if(Sgt, width, a, b))),
            UMin => Bits(|_, [a, b, _]| Some(a.min(b))),
            UMax => Bits(|_, [a, b, _]| Some(a.max(b))),
            Abs => Bits(|width, [a, flag, _]| {
                (flag == 0 || a != width.sign_bit()).then(|| width.signed(a).unsigned_abs())
            }),
            Fshl => Bits(|width, [a, b, amount]| {
                let size = u64::from(width.bits());
                Some((concatenate(width, a, b) >> (size - amount % size)) as u64)
            }),
            Fshr => Bits(|width, [a, b, amount]| {
                Some((concatenate(width, a, b) >> (amount % u64::from(width.bits()))) as u64)
            }),
            Bswap => Bits(|width, [a, ..]| Some(a.swap_bytes() >> (64 - width.bits()))),
            Bitreverse => Bits(|width, [a, ..]| Some(a.reverse_bits() >> (64 - width.bits()))),
            Ctlz => Bits(|width, [a, flag, _]| {
                (flag == 0 || a != 0).then(|| (a.leading_zeros() - (64 - width.bits())).into())
            }),
            Cttz => Bits(|width, [a, flag, _]| {
                (flag == 0 || a != 0).then(|| a.trailing_zeros().min(width.bits()).into())
            }),
            Ctpop => Bits(|_, [a, ..]| Some(a.count_ones().into())),
            Fabs => Lanes(|ty, _, args| float::with_sign(ty, args[0], Lane::exact(0), false)),
            Copysign => Lanes(|ty, _, args| float::with_sign(ty, args[0], args[1], false)),
            ReduceAdd => Reduction(|_, [a, b, _]| Some(a.wrapping_add(b))),
            ReduceMul => Reduction(|_, [a, b, _]| Some(a.wrapping_mul(b))),
            ReduceAnd => Reduction(|_, [a, b, _]| Some(a & b)),
            ReduceOr => Reduction(|_, [a, b, _]| Some(a | b)),
            ReduceXor => Reduction(|_, [a, b, _]| Some(a ^ b)),
            ReduceSMin => Reduction(|width, [a, b, _]| Some(first_if(Slt, width, a, b))),
            ReduceSMax => Reduction(|width, [a, b, _]| Some(first_if(Sgt, width, a, b))),
            ReduceUMin => Reduction(|_, [a, b, _]| Some(a.min(b))),
            ReduceUMax => Reduction(|_, [a, b, _]| Some(a.max(b))),
        }
    }
}

/// For an operator that can only overflow away from zero, on the side of `a`.
fn saturating(op: BinaryOp, signed: bool, width: Width, a: u64, b: u64) -> Option<u64> {
    if op.is_shift() && b >= width.bits().into() {
        return None;
    }
    Some(match (integer::overflows(op, signed, width, a, b), signed) {
        (false, _) => integer::wrapping(op, width, a, b),
        (true, true) => width.sign_bit() - u64::from(width.signed(a) >= 0),
        (true, false) => u64::MAX,
    })
}

fn saturating_convert(signed: bool, from: Scalar, to: Scalar, lane: Lane) -> Lane {
    float::either_sign(from, to, lane, |lane| match float::number(from, lane) {
        Some(value) => {
            Lane::exact(cast::saturate(value, signed, to.width()) as u64 & to.width().mask())
        }
        None => Lane::opaque(false, &[lane]),
    })
}

fn first_if(predicate: IntPredicate, width: Width, a: u64, b: u64) -> u64 {
    if predicate.holds(width, a, b) { a } else { b }
}

fn concatenate(width: Width, high: u64, low: u64) -> u128 {
    u128::from(high) << width.bits() | u128::from(low)
}

/// Applies `compute` to lanes that may be unknown. `args` end with the poison flag, if there is one.
pub(super) fn on_bits(intrinsic: Intrinsic, compute: OnBits, width: Width, args: &[Lane]) -> Lane {
    if args.iter().any(|lane| lane.unknown != 0) {
        return inexact(intrinsic, compute, width, args);
    }
    let bits = [0, 1, 2].map(|index| args.get(index).map_or(0, |lane| lane.bits));
    compute(width, bits).map_or(Lane::POISON, |bits| Lane::exact(bits & width.mask()))
}

#[cold]
fn inexact(intrinsic: Intrinsic, compute: OnBits, width: Width, args: &[Lane]) -> Lane {
    use Intrinsic::*;
    let [a, b, amount] = [0, 1, 2].map(|index| args.get(index).copied().unwrap_or(Lane::exact(0)));
    let operator = |op| integer::inexact(op, Flags::NONE, width, a, b);
    let opaque =
        || Lane::opaque(intrinsic.may_give_poison(|| args[intrinsic.arity()].bits != 0), args);
    match intrinsic {
        // These only move bits, and so move the unknown ones alike.
        Bswap | Bitreverse | Fshl | Fshr if amount.unknown == 0 => {
            let moved = |a, b| compute(width, [a & width.mask(), b & width.mask(), amount.bits]);
            moved(a.bits, b.bits)
                .zip(moved(a.unknown, b.unknown))
                .map_or_else(opaque, |(bits, unknown)| Lane::partial(width, bits, unknown, args))
        }
        SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat | SMin | SMax | UMin | UMax
        | Abs | Ctlz | Cttz | Ctpop | ReduceSMin | ReduceSMax | ReduceUMin | ReduceUMax => {
            Lane::bounded(width, [a, b], |a, b| compute(width, [a, b, 0]))
        }
        ReduceAdd => operator(Add),
        ReduceMul => operator(Mul),
        ReduceAnd => operator(And),
        ReduceOr => operator(Or),
        ReduceXor => operator(Xor),
        Bswap | Bitreverse | Fshl | Fshr | SAddOverflow | UAddOverflow | SSubOverflow
        | USubOverflow | SMulOverflow | UMulOverflow | FpToSiSat | FpToUiSat | Fabs | Copysign => {
            opaque()
        }
    }
}

pub(super) fn with_overflow(
    op: BinaryOp,
    signed: bool,
    width: Width,
    lhs: Lane,
    rhs: Lane,
) -> [Lane; 2] {
    let Some((a, b)) = lhs.as_exact().zip(rhs.as_exact()) else {
        let operands = [lhs, rhs];
        let may_overflow = lhs.is_indeterminate()
            || rhs.is_indeterminate()
            || Lane::corners(width, operands)
                .any(|(a, b)| integer::overflows(op, signed, width, a, b));
        let overflow = if may_overflow { Lane::opaque(false, &operands) } else { Lane::exact(0) };
        return [integer::inexact(op, Flags::NONE, width, lhs, rhs), overflow];
    };
    [integer::wrapping(op, width, a, b), integer::overflows(op, signed, width, a, b).into()]
        .map(Lane::exact)
}
