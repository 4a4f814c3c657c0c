//! The intrinsics that compute values.

use super::lane::Lane;
use super::{cast, float, integer};
use crate::{BinaryOp, IntPredicate, Intrinsic, Scalar, Width};

/// One lane of an intrinsic that works lane by lane. `args` end with the poison flag, if it has one.
pub(super) fn lanewise(
    intrinsic: Intrinsic,
    operand: Scalar,
    result: Scalar,
    args: &[Lane],
) -> Lane {
    match intrinsic {
        Intrinsic::Fabs => float::with_sign(operand, args[0], Lane::exact(0), false),
        Intrinsic::Copysign => float::with_sign(operand, args[0], args[1], false),
        _ if intrinsic.is_conversion() => match float::number(operand, args[0]) {
            Some(value) => {
                let nearest =
                    cast::saturate(value, intrinsic == Intrinsic::FpToSiSat, result.width());
                Lane::exact(nearest as u64 & result.width().mask())
            }
            None => Lane::opaque(false, args),
        },
        _ if args.iter().any(|lane| lane.unknown != 0) => {
            let is_partial = matches!(intrinsic, Intrinsic::SShlSat | Intrinsic::UShlSat)
                || (intrinsic.has_poison_flag() && args[1].bits != 0);
            Lane::opaque(is_partial, args)
        }
        _ => {
            let arg = |index: usize| args.get(index).map_or(0, |lane| lane.bits);
            let width = operand.width();
            exact(intrinsic, width, arg(0), arg(1), arg(2))
                .map_or(Lane::POISON, |bits| Lane::exact(bits & width.mask()))
        }
    }
}

/// `None` is poison.
pub(super) fn exact(intrinsic: Intrinsic, width: Width, a: u64, b: u64, c: u64) -> Option<u64> {
    use Intrinsic::*;
    let (size, unused) = (u64::from(width.bits()), 64 - width.bits());
    let is_negative = width.signed(a) < 0;
    let saturating = |op, signed| match (integer::overflows(op, signed, width, a, b), signed) {
        (false, _) => integer::wrapping(op, width, a, b),
        (true, true) => width.sign_bit() - u64::from(!is_negative),
        (true, false) if op == BinaryOp::Sub => 0,
        (true, false) => u64::MAX,
    };
    let choose = |predicate: IntPredicate| if predicate.holds(width, a, b) { a } else { b };
    let joined = u128::from(a) << size | u128::from(b);
    Some(match intrinsic {
        SShlSat | UShlSat if b >= size => return None,
        Abs if b != 0 && a == width.sign_bit() => return None,
        Ctlz | Cttz if b != 0 && a == 0 => return None,
        SAddSat | UAddSat => saturating(BinaryOp::Add, intrinsic == SAddSat),
        SSubSat | USubSat => saturating(BinaryOp::Sub, intrinsic == SSubSat),
        SShlSat | UShlSat => saturating(BinaryOp::Shl, intrinsic == SShlSat),
        SMin | ReduceSMin => choose(IntPredicate::Slt),
        SMax | ReduceSMax => choose(IntPredicate::Sgt),
        UMin | ReduceUMin => a.min(b),
        UMax | ReduceUMax => a.max(b),
        Abs => width.signed(a).unsigned_abs(),
        Fshl => (joined >> (size - c % size)) as u64,
        Fshr => (joined >> (c % size)) as u64,
        Bswap => a.swap_bytes() >> unused,
        Bitreverse => a.reverse_bits() >> unused,
        Ctlz => (a.leading_zeros() - unused).into(),
        Cttz => a.trailing_zeros().min(width.bits()).into(),
        Ctpop => a.count_ones().into(),
        ReduceAdd => a.wrapping_add(b),
        ReduceMul => a.wrapping_mul(b),
        ReduceAnd => a & b,
        ReduceOr => a | b,
        ReduceXor => a ^ b,
        SAddOverflow | UAddOverflow | SSubOverflow | USubOverflow | SMulOverflow | UMulOverflow
        | FpToSiSat | FpToUiSat | Fabs | Copysign => return None,
    })
}

pub(super) fn reduce(intrinsic: Intrinsic, scalar: Scalar, lanes: &[Lane]) -> Lane {
    let combined =
        lanes.iter().copied().reduce(|a, b| lanewise(intrinsic, scalar, scalar, &[a, b]));
    combined.unwrap_or(Lane::POISON)
}

pub(super) fn with_overflow(intrinsic: Intrinsic, width: Width, lhs: Lane, rhs: Lane) -> [Lane; 2] {
    use Intrinsic::*;
    let Some((a, b)) = lhs.as_exact().zip(rhs.as_exact()) else {
        return [Lane::opaque(false, &[lhs, rhs]); 2];
    };
    let op = match intrinsic {
        SAddOverflow | UAddOverflow => BinaryOp::Add,
        SSubOverflow | USubOverflow => BinaryOp::Sub,
        _ => BinaryOp::Mul,
    };
    let signed = matches!(intrinsic, SAddOverflow | SSubOverflow | SMulOverflow);
    [integer::wrapping(op, width, a, b), integer::overflows(op, signed, width, a, b).into()]
        .map(Lane::exact)
}
