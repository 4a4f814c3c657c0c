//! Integers chosen by a condition: what becomes predication, saturation, min, max and abs.

use foldcheck_ir::{BinaryOp, IntPredicate, Intrinsic, Scalar, Type, Value};

use crate::builder::Builder;
use crate::{Feature, numbers};

pub(super) fn any_select(b: &mut Builder<'_>, ty: Type) -> Value {
    let condition = b.condition_for(ty);
    let if_true = b.operand_or_constant(ty);
    let if_false = b.partner(if_true);
    b.select(condition, if_true, if_false)
}

/// A compare in one bank of registers that chooses between values in the other.
pub(super) fn across_banks(b: &mut Builder<'_>, ty: Type) -> Value {
    let compared = b.type_where(|other| other.is_scalar() && other.is_float() != ty.is_float());
    let x = b.operand(compared);
    let y = b.partner(x);
    let (condition, if_true) = (b.compare(x, y), b.operand_or_constant(ty));
    let if_false = b.partner(if_true);
    b.select(condition, if_true, if_false)
}

/// A condition as a number, alone or in arithmetic.
pub(super) fn extension(b: &mut Builder<'_>, ty: Type) -> Value {
    let condition = b.condition(ty.with_element(Scalar::I1));
    let signed = b.choices.one_in(2);
    let number = b.resize(condition, ty, signed);
    if b.choices.one_in(3) {
        return number;
    }
    let (op, other) = (b.total_op(ty), b.operand_or_constant(ty));
    b.binary(op, other, number)
}

pub(super) fn related_constants(b: &mut Builder<'_>, ty: Type) -> Value {
    let condition = b.condition_for(ty);
    let first = b.integer(ty);
    let second = match b.choices.below(4) {
        0 => b.choices.pick([0, 1, u128::MAX]),
        1 => first.wrapping_add(1 << b.amount(ty)),
        _ => numbers::relative(&mut b.choices.rng(), ty.width(), first),
    };
    let (if_true, if_false) = (b.bits(ty, first), b.bits(ty, second));
    b.select(condition, if_true, if_false)
}

/// `c ? x op y : x`, or the same as `x op (c ? y : identity)`.
pub(super) fn conditional_update(b: &mut Builder<'_>, ty: Type) -> Value {
    let condition = b.condition_for(ty);
    let x = b.operand(ty);
    let (op, y) = (b.total_op(ty), b.partner(x));
    if b.choices.one_in(2) {
        let identity =
            b.k(ty, if op == BinaryOp::And { u128::MAX } else { (op == BinaryOp::Mul).into() });
        let chosen = b.select(condition, y, identity);
        return b.binary(op, x, chosen);
    }
    let updated = b.binary(op, x, y);
    b.select(condition, updated, x)
}

impl Builder<'_> {
    /// `x` if `x predicate y`, or else `y`.
    pub(crate) fn extreme(&mut self, predicate: IntPredicate, x: Value, y: Value) -> Value {
        use IntPredicate::*;
        if self.choices.one_in(3) && self.has(Feature::Intrinsics) {
            let intrinsic = match predicate {
                Slt | Sle => Intrinsic::SMin,
                Sgt | Sge => Intrinsic::SMax,
                Ult | Ule => Intrinsic::UMin,
                Ugt | Uge | Eq | Ne => Intrinsic::UMax,
            };
            return self.intrinsic(intrinsic, &[x, y]);
        }
        let condition = match self.frame.function.as_bits(y) {
            Some(bits) => self.icmp_k(predicate, x, bits),
            None => self.icmp(predicate, x, y),
        };
        self.select(condition, x, y)
    }

    pub(crate) fn order(&mut self) -> IntPredicate {
        self.choices.among(&IntPredicate::ALL[2..])
    }

    /// Keeps `x` within what a narrower type holds, or within any two bounds.
    pub(super) fn saturate(&mut self, x: Value, bits: u32) -> Value {
        use IntPredicate::*;
        let ty = self.ty(x);
        let top = 1_u128 << (bits - 1);
        let (least, most) = match self.choices.below(6) {
            0..3 => (top.wrapping_neg(), top - 1),
            3 | 4 => (0, top | (top - 1)),
            _ => (self.integer(ty), self.integer(ty)),
        };
        let mut bounds =
            [(Sgt, self.k(ty, least)), (self.choices.pick([Slt, Slt, Slt, Ult]), self.k(ty, most))];
        bounds.rotate_left(self.choices.below(2));
        let [(first, first_bound), (second, second_bound)] = bounds;
        let inner = self.extreme(first, x, first_bound);
        if self.choices.one_in(3) {
            // The outer compare may look at the original value.
            let within = self.icmp(second, x, second_bound);
            return self.select(within, inner, second_bound);
        }
        self.extreme(second, inner, second_bound)
    }
}

pub(super) fn min_or_max(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    let (predicate, y) = (b.order(), b.partner(x));
    let extreme = b.extreme(predicate, x, y);
    if !b.choices.one_in(3) {
        return extreme;
    }
    let other = b.choices.pick([x, y]);
    match b.choices.below(3) {
        0 => b.binary(BinaryOp::Sub, extreme, other),
        1 => {
            let holds = b.compare(extreme, other);
            b.resize(holds, ty, false)
        }
        _ => {
            let predicate = b.order();
            b.extreme(predicate, extreme, other)
        }
    }
}

pub(super) fn clamp(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    match b.choices.below(4) {
        // A range check that chooses between the value and one of two replacements.
        0 => {
            let (start, size) = (b.choices.one_in(2).then(|| b.integer(ty)), b.integer(ty));
            let (low, high) = (b.operand_or_constant(ty), b.operand_or_constant(ty));
            let below = b.icmp_k(IntPredicate::Slt, x, start.unwrap_or(0));
            let edge = b.select(below, low, high);
            let moved = start.map_or(x, |start| b.binary_k(BinaryOp::Add, x, start.wrapping_neg()));
            let inside = b.icmp_k(IntPredicate::Ult, moved, size);
            b.select(inside, x, edge)
        }
        1 => {
            let wide = b.operand(b.wider(ty));
            let saturated = b.saturate(wide, ty.width().bits());
            b.resize(saturated, ty, true)
        }
        _ => {
            let bits = b.amount(ty).max(1);
            b.saturate(x, bits)
        }
    }
}

pub(super) fn absolute(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    match b.choices.below(5) {
        0 => {
            let sign = b.shift(BinaryOp::AShr, x, ty.width().bits() - 1);
            let (first, second) =
                b.choices.pick([(BinaryOp::Xor, BinaryOp::Sub), (BinaryOp::Add, BinaryOp::Xor)]);
            let partial = b.binary(first, x, sign);
            b.binary(second, partial, sign)
        }
        1 | 2 => {
            let (predicate, y) = (b.order(), b.partner(x));
            let (forward, backward) =
                (b.binary(BinaryOp::Sub, x, y), b.binary(BinaryOp::Sub, y, x));
            let condition = b.icmp(predicate, x, y);
            b.select(condition, forward, backward)
        }
        _ => {
            let (predicate, bound) = b.choices.pick([
                (IntPredicate::Slt, 0),
                (IntPredicate::Sgt, 0),
                (IntPredicate::Sgt, u128::MAX),
            ]);
            let (condition, negated) = (b.icmp_k(predicate, x, bound), b.negate(x));
            b.select(condition, negated, x)
        }
    }
}

/// A compare that may reuse the flags of an `add` or a `sub`.
pub(super) fn subtract_and_compare(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    let y = b.partner(x);
    let op = b.choices.pick([BinaryOp::Sub, BinaryOp::Sub, BinaryOp::Add]);
    let result = b.binary(op, x, y);
    let zero = b.k(ty, 0);
    let (lhs, rhs) = b.choices.pick([(x, y), (y, x), (result, zero), (result, x), (result, y)]);
    let condition = b.compare(lhs, rhs);
    let other =
        if b.choices.one_in(2) { b.choices.pick([zero, x, y]) } else { b.operand_or_constant(ty) };
    b.select(condition, result, other)
}

pub(super) fn saturating_arithmetic(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    let y = b.partner(x);
    let adds = b.choices.one_in(2);
    if ty.is_scalar() && b.has(Feature::Intrinsics) && b.choices.one_in(2) {
        let [result, overflowed] = b.with_overflow(
            if adds { Intrinsic::SAddOverflow } else { Intrinsic::SSubOverflow },
            x,
            y,
        );
        let sign = b.shift(BinaryOp::AShr, result, ty.width().bits() - 1);
        let limit = b.binary_k(BinaryOp::Xor, sign, ty.width().sign_bit());
        return b.select(overflowed, limit, result);
    }
    let result = b.binary(if adds { BinaryOp::Add } else { BinaryOp::Sub }, x, y);
    let wrapped =
        if adds { b.icmp(IntPredicate::Ult, result, x) } else { b.icmp(IntPredicate::Ult, x, y) };
    let limit = b.k(ty, if adds { u128::MAX } else { 0 });
    b.select(wrapped, limit, result)
}
