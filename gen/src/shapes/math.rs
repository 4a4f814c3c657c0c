//! The intrinsics of `<math.h>`, and fixed-point multiplication.

use foldcheck_ir::{BinaryOp, Family, Intrinsic, Op, Scalar, Type, Value, Values};

use crate::Feature;
use crate::builder::Builder;

/// Any such intrinsic on floats of this type. Its result may have another.
pub(crate) fn math(b: &mut Builder<'_>, ty: Type) -> Value {
    use Intrinsic::*;
    // No ARM library has these functions for `fp128`.
    let ty = if ty.element() == Scalar::Fp128 { ty.with_element(Scalar::Double) } else { ty };
    let applies = |it: &Intrinsic| {
        let needs_scalar = matches!(it, LRound | LlRound | LRint | LlRint);
        it.family() == Family::Math
            && (ty.is_vector() || !it.is_reduction())
            && (!needs_scalar || matches!(ty, Type::FLOAT | Type::DOUBLE))
            && (!matches!(it, LlRound | LlRint) || b.has(Feature::WideIntegers))
    };
    let candidates = Vec::from_iter(Intrinsic::ALL.iter().copied().filter(applies));
    let (intrinsic, x) = (b.choices.among(&candidates), b.operand(ty));
    let mut args = Values::from_elem(x, 1);
    if matches!(intrinsic, ReduceFAdd | ReduceFMul) {
        let start = b.operand_or_constant(ty.element().into());
        args.insert(0, start);
        return b.emit(ty.element().into(), Op::Intrinsic { intrinsic, args });
    }
    for _ in 1..intrinsic.arity() {
        let other = b.partner(x);
        args.insert(b.choices.below(args.len() + 1), other);
    }
    if intrinsic == IsFpClass {
        // NaNs, infinities, finite numbers, zeros, subnormals, negative numbers, or any.
        let any = b.choices.below(1 << 10) as u128;
        let classes = b.choices.pick([0x3, 0x204, 0x1f8, 0x60, 0x90, 0x3c, any, any]);
        args.push(b.bits(Type::I32, classes));
    }
    let result = if matches!(intrinsic, LlRound | LlRint) {
        Some(Type::I64)
    } else {
        intrinsic.result_type(ty)
    };
    b.emit(result.unwrap_or(ty), Op::Intrinsic { intrinsic, args })
}

pub(crate) fn fixed_point(b: &mut Builder<'_>, ty: Type) -> Value {
    use Intrinsic::*;
    let ty = if (2..=64).contains(&ty.width().bits()) { ty } else { ty.with_element(Scalar::I32) };
    let (bits, intrinsic) =
        (ty.width().bits(), b.choices.pick([SMulFixSat, UMulFixSat, SMulFix, UMulFix]));
    let is_signed = matches!(intrinsic, SMulFix | SMulFixSat);
    let (most, any) = (bits - u32::from(is_signed), b.choices.between(0, bits - 1));
    let scale = b.choices.pick([most, bits / 2, 0, any]);
    let mut args = b.without_poison(|b| {
        let x = b.operand(ty);
        Values::from_slice(&[x, b.partner(x)])
    });
    if matches!(intrinsic, SMulFix | UMulFix) {
        // A product that does not fit is undefined.
        let amount = (bits - scale + u32::from(is_signed)).div_ceil(2).max(1).min(bits - 1);
        let (shift, amount) =
            (if is_signed { BinaryOp::AShr } else { BinaryOp::LShr }, b.bits(ty, amount.into()));
        args.iter_mut().for_each(|arg| *arg = b.emit(ty, Op::binary(shift, *arg, amount)));
    }
    args.push(b.bits(Type::I32, scale.into()));
    b.emit(ty, Op::Intrinsic { intrinsic, args })
}
