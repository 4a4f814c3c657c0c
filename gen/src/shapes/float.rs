//! Floating-point idioms, in which zeros' signs and NaNs are easily lost.

use foldcheck_ir::{BinaryOp, CastOp, Flags, Intrinsic, Op, Scalar, Type, Value};

use crate::Feature;
use crate::builder::Builder;

fn other_float(ty: Type) -> Type {
    ty.with_element(match ty.element() {
        Scalar::Float => Scalar::Double,
        Scalar::Fp128 => Scalar::Double,
        Scalar::Double | Scalar::Half | Scalar::BFloat | Scalar::Int(_) | Scalar::Ptr => {
            Scalar::Float
        }
    })
}

fn negate(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.ty(value);
    if b.choices.one_in(2) {
        let zero = b.choices.pick([0, ty.width().sign_bit()]);
        let zero = b.bits(ty, zero);
        return b.binary(BinaryOp::FSub, zero, value);
    }
    let flags = b.some_flags(Flags::FLOAT);
    b.emit(ty, Op::FNeg { flags, value })
}

/// Min, max, abs and their look-alikes, perhaps compared in another precision.
pub(super) fn select_of_compare(b: &mut Builder<'_>, ty: Type) -> Value {
    let compared = if b.choices.one_in(5) { other_float(ty) } else { ty };
    let x = b.operand(compared);
    let sign = b.choices.pick([0.0, 0.0, -0.0]);
    let (y, y_as_result) = if b.choices.one_in(2) {
        let result_sign = if b.choices.one_in(4) { -sign } else { sign };
        (
            b.bits(compared, compared.element().float_bits(sign)),
            b.bits(ty, ty.element().float_bits(result_sign)),
        )
    } else {
        let y = b.partner(x);
        (y, b.convert(y, ty))
    };
    let condition = b.compare(x, y);
    let x = b.convert(x, ty);
    let other = if b.choices.one_in(4) { negate(b, x) } else { y_as_result };
    b.select(condition, x, other)
}

/// One to three operations on the sign alone, which compilers cancel against each other.
pub(super) fn sign_operations(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    (0..b.choices.pick([1, 2, 2, 3])).fold(x, |x, _| sign_operation(b, x))
}

fn sign_operation(b: &mut Builder<'_>, x: Value) -> Value {
    let ty = b.ty(x);
    let as_int = ty.with_element(Scalar::Int(ty.width()));
    match b.choices.below(7) {
        0 if b.has(Feature::Intrinsics) => b.intrinsic(Intrinsic::Fabs, &[x]),
        1 | 2 if b.has(Feature::Intrinsics) && !b.must_be_defined => {
            let sign = b.partner(x);
            let operands = b.choices.pick([[x, sign], [sign, x]]);
            b.intrinsic(Intrinsic::Copysign, &operands)
        }
        3 if b.style.allows(as_int) && !b.must_be_defined => {
            let (bits, sign) =
                (b.emit(as_int, Op::cast(CastOp::Bitcast, x)), ty.width().sign_bit());
            let (op, mask) = b.choices.pick([
                (BinaryOp::Xor, sign),
                (BinaryOp::Or, sign),
                (BinaryOp::And, !sign),
            ]);
            let changed = b.binary_k(op, bits, mask);
            b.emit(ty, Op::cast(CastOp::Bitcast, changed))
        }
        _ => negate(b, x),
    }
}

/// `vmla`, `vnmls` and the rest, which must round twice.
pub(super) fn multiply_add(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    let (y, addend) = (b.partner(x), b.partner(x));
    let maybe_negated =
        |b: &mut Builder<'_>, value| if b.choices.one_in(4) { negate(b, value) } else { value };
    let product = b.binary(BinaryOp::FMul, x, y);
    let product = maybe_negated(b, product);
    let (lhs, rhs) = b.choices.pick([(product, addend), (addend, product)]);
    let op = b.choices.pick([BinaryOp::FAdd, BinaryOp::FSub]);
    let sum = b.binary(op, lhs, rhs);
    maybe_negated(b, sum)
}

pub(super) fn other_precision(b: &mut Builder<'_>, ty: Type) -> Value {
    let (x, other) = (b.operand(ty), other_float(ty));
    let mut value = b.convert(x, other);
    if !b.choices.one_in(4) {
        let y = b.partner(x);
        let (op, y) = (b.total_op(ty), b.convert(y, other));
        value = b.binary(op, value, y);
    }
    b.convert(value, ty)
}

/// A conversion to or from an integer, scaled by a power of two as `vcvt` can.
pub(super) fn fixed_point(b: &mut Builder<'_>, ty: Type) -> Value {
    let int = b.int_type_like(ty);
    let scale = b.choices.pick([1.0, 2.0, 8.0, 65536.0, 4_294_967_296.0, 0.125, 3.0]);
    let scale = b.bits(ty, ty.element().float_bits(scale));
    let whole = if b.choices.one_in(2) {
        b.operand(int)
    } else {
        let x = b.operand(ty);
        let scaled = if b.choices.one_in(2) { b.binary(BinaryOp::FMul, x, scale) } else { x };
        let op = b.choices.pick([CastOp::FpToSi, CastOp::FpToUi]);
        if b.takes_risk(Feature::PoisonFlags, 2) {
            b.cast(op, scaled, int)
        } else {
            b.convert(scaled, int)
        }
    };
    let (cast, op) = (
        b.choices.pick([CastOp::SiToFp, CastOp::UiToFp]),
        b.choices.pick([BinaryOp::FDiv, BinaryOp::FMul]),
    );
    let number = b.cast(cast, whole, ty);
    if b.choices.one_in(3) { number } else { b.binary(op, number, scale) }
}
