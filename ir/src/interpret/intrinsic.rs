//! What each intrinsic computes.

use std::cmp::Ordering::{Greater, Less};

use super::lane::Lane;
use super::math::{self, OfNan};
use super::{Dropped, Run, float, integer, pointer};
use crate::BinaryOp::{self, Add, And, FAdd, FMul, Mul, Or, Shl, Sub, Xor};
use crate::IntPredicate::{self, Sgt, Slt};
use crate::float::Rounding;
use crate::{Flags, Intrinsic, Scalar, Width};

/// Takes the operands, then any poison flag, then zeros. `None` is poison, and the caller drops
/// the result's bits above the width.
pub(super) type OnBits = fn(Width, [u128; 3]) -> Option<u128>;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// Lane by lane, on known bits. `inexact` says what follows for other lanes.
    Bits(OnBits),
    /// Lane by lane, from the operands' type, the result's type and lanes that may be unknown.
    Lanes(fn(Scalar, Scalar, &[Lane]) -> Lane),
    /// Combines the lanes of one vector, two at a time.
    Reduction(OnBits),
    /// The same for floats, in order, after a first operand to start from if there is one.
    FloatReduction(fn(Scalar, Lane, Lane) -> Lane),
    /// The product of two fixed-point numbers.
    FixedPoint { signed: bool, saturates: bool },
    /// Which lanes of a loop's next turn are within its count.
    LaneMask,
    /// The wrapped result of an operator, and whether it overflowed.
    Overflow { op: BinaryOp, signed: bool },
}

impl Meaning {
    pub(super) fn of(intrinsic: Intrinsic) -> Self {
        use Intrinsic::*;
        use Meaning::{Bits, FixedPoint, FloatReduction, LaneMask, Lanes, Overflow, Reduction};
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
            FpToSiSat => Lanes(|from, to, args| math::saturating_convert(true, from, to, args[0])),
            FpToUiSat => Lanes(|from, to, args| math::saturating_convert(false, from, to, args[0])),
            SMin => Bits(|width, [a, b, _]| Some(first_if(Slt, width, a, b))),
            SMax => Bits(|width, [a, b, _]| Some(first_if(Sgt, width, a, b))),
            UMin => Bits(|_, [a, b, _]| Some(a.min(b))),
            UMax => Bits(|_, [a, b, _]| Some(a.max(b))),
            Abs => Bits(|width, [a, flag, _]| {
                (flag == 0 || a != width.sign_bit()).then(|| width.signed(a).unsigned_abs())
            }),
            Fshl => Bits(|width, [a, b, amount]| {
                let left = (amount % u128::from(width.bits())) as u32;
                Some(a << left | b.unbounded_shr(width.bits() - left))
            }),
            Fshr => Bits(|width, [a, b, amount]| {
                let right = (amount % u128::from(width.bits())) as u32;
                Some(a.unbounded_shl(width.bits() - right) | b >> right)
            }),
            Bswap => Bits(|width, [a, ..]| Some(a.swap_bytes() >> (128 - width.bits()))),
            Bitreverse => Bits(|width, [a, ..]| Some(a.reverse_bits() >> (128 - width.bits()))),
            Ctlz => Bits(|width, [a, flag, _]| {
                (flag == 0 || a != 0).then(|| (a.leading_zeros() - (128 - width.bits())).into())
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
            Fma => Lanes(|ty, _, args| math::fused(ty, args)),
            FMulAdd => Lanes(|ty, _, args| math::maybe_fused(ty, args)),
            Sqrt => Lanes(|ty, _, args| math::sqrt(ty, args[0])),
            Floor => Lanes(|ty, _, args| math::round(Rounding::Down, ty, args[0])),
            Ceil => Lanes(|ty, _, args| math::round(Rounding::Up, ty, args[0])),
            Trunc => Lanes(|ty, _, args| math::round(Rounding::TowardZero, ty, args[0])),
            Round => Lanes(|ty, _, args| math::round(Rounding::TiesAway, ty, args[0])),
            RoundEven | Rint | NearbyInt => {
                Lanes(|ty, _, args| math::round(Rounding::TiesToEven, ty, args[0]))
            }
            LRound | LlRound => Lanes(|from, to, args| {
                math::round_to_integer(Rounding::TiesAway, from, to, args[0])
            }),
            LRint | LlRint => Lanes(|from, to, args| {
                math::round_to_integer(Rounding::TiesToEven, from, to, args[0])
            }),
            MinNum => Lanes(|ty, _, it| math::extreme(Less, OfNan::MayLose, ty, it[0], it[1])),
            MaxNum => Lanes(|ty, _, it| math::extreme(Greater, OfNan::MayLose, ty, it[0], it[1])),
            Minimum => Lanes(|ty, _, it| math::extreme(Less, OfNan::Wins, ty, it[0], it[1])),
            Maximum => Lanes(|ty, _, it| math::extreme(Greater, OfNan::Wins, ty, it[0], it[1])),
            MinimumNum => Lanes(|ty, _, it| math::extreme(Less, OfNan::Loses, ty, it[0], it[1])),
            MaximumNum => Lanes(|ty, _, it| math::extreme(Greater, OfNan::Loses, ty, it[0], it[1])),
            IsFpClass => Lanes(|ty, _, args| math::is_in_class(ty, args[0], args[1].bits)),
            ReduceFAdd => FloatReduction(|ty, a, b| float::binary(FAdd, Flags::NONE, ty, a, b)),
            ReduceFMul => FloatReduction(|ty, a, b| float::binary(FMul, Flags::NONE, ty, a, b)),
            ReduceFMin => FloatReduction(|ty, a, b| math::extreme(Less, OfNan::MayLose, ty, a, b)),
            ReduceFMax => {
                FloatReduction(|ty, a, b| math::extreme(Greater, OfNan::MayLose, ty, a, b))
            }
            ReduceFMinimum => FloatReduction(|ty, a, b| math::extreme(Less, OfNan::Wins, ty, a, b)),
            ReduceFMaximum => {
                FloatReduction(|ty, a, b| math::extreme(Greater, OfNan::Wins, ty, a, b))
            }
            SMulFix => FixedPoint { signed: true, saturates: false },
            UMulFix => FixedPoint { signed: false, saturates: false },
            SMulFixSat => FixedPoint { signed: true, saturates: true },
            UMulFixSat => FixedPoint { signed: false, saturates: true },
            ActiveLaneMask => LaneMask,
            PtrMask => Lanes(|ty, _, args| {
                let inexact = || integer::inexact(And, Flags::NONE, ty.width(), args[0], args[1]);
                pointer::masked(ty.width(), args[0], args[1]).unwrap_or_else(inexact)
            }),
        }
    }
}

/// For an operator that can only overflow away from zero, on the side of `a`.
fn saturating(op: BinaryOp, signed: bool, width: Width, a: u128, b: u128) -> Option<u128> {
    if op.is_shift() && b >= width.bits().into() {
        return None;
    }
    Some(match (integer::overflows(op, signed, width, a, b), signed) {
        (false, _) => integer::wrapping(op, width, a, b),
        (true, true) => width.sign_bit() - u128::from(width.signed(a) >= 0),
        (true, false) => u128::MAX,
    })
}

/// For at most 64 bits. The product may be rounded either way.
pub(super) fn fixed_point(signed: bool, saturates: bool, width: Width, args: &[Lane]) -> Run<Lane> {
    let overflow = Dropped::Undefined("a fixed-point product that does not fit");
    let [Some(a), Some(b), Some(scale)] = [0, 1, 2].map(|index| args[index].as_exact()) else {
        return if saturates { Ok(Lane::opaque(false, args)) } else { Err(Dropped::Unspecified) };
    };
    // With this added, signed results too run from zero to the mask.
    let bias = if signed { width.sign_bit() } else { 0 };
    let (down, is_exact) = if signed {
        let product = width.signed(a) * width.signed(b);
        ((product >> scale) + bias as i128, product >> scale << scale == product)
    } else {
        (
            i128::try_from((a * b) >> scale).unwrap_or(i128::MAX - 1),
            (a * b) >> scale << scale == a * b,
        )
    };
    let [down, up] = [down, down + i128::from(!is_exact)].map(|biased| {
        let nearest = biased.clamp(0, width.mask() as i128);
        (saturates || nearest == biased)
            .then(|| Lane::exact(nearest as u128 ^ bias))
            .ok_or(overflow)
    });
    Ok(integer::either(width, down?, up?))
}

/// Lane `index` of `llvm.get.active.lane.mask`. Releases differ on a count of zero.
pub(super) fn is_active(index: usize, base: Lane, count: Lane) -> Lane {
    match base.as_exact().zip(count.as_exact()) {
        Some((base, count @ 1..)) => {
            Lane::exact((base.saturating_add(index as u128) < count).into())
        }
        _ => Lane::opaque(true, &[base, count]),
    }
}

fn first_if(predicate: IntPredicate, width: Width, a: u128, b: u128) -> u128 {
    if predicate.holds(width, a, b) { a } else { b }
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
        | USubOverflow | SMulOverflow | UMulOverflow | FpToSiSat | FpToUiSat | Fabs | Copysign
        | Fma | FMulAdd | Sqrt | Floor | Ceil | Trunc | Round | RoundEven | Rint | NearbyInt
        | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | LRound | LlRound
        | LRint | LlRint | IsFpClass | ReduceFAdd | ReduceFMul | ReduceFMin | ReduceFMax
        | ReduceFMinimum | ReduceFMaximum | SMulFixSat | UMulFixSat | SMulFix | UMulFix
        | ActiveLaneMask | PtrMask => opaque(),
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
