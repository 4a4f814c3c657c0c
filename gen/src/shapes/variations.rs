//! One operation twice, with one operand exchanged: what compilers merge, factor out, hoist, and
//! thread through selects.

use foldcheck_ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Op, Type, Value};

use crate::builder::Builder;
use crate::{Feature, numbers};

impl Builder<'_> {
    /// Any one operation on `x` and `y`.
    pub(super) fn any_operation(&mut self, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        let is_number = ty.is_int() && ty.width().bits() > 1;
        match self.choices.below(10) {
            0 | 1 if is_number => {
                let op = self.shift_op();
                self.shift_by(op, x, y)
            }
            2..5 if is_number && self.has(Feature::Division) => {
                let any = self.division_op();
                let op =
                    self.choices.pick([any, any, BinaryOp::UDiv, BinaryOp::SDiv, BinaryOp::SDiv]);
                self.divide(op, x, y)
            }
            5 if ty.is_int() && self.has(Feature::Intrinsics) => {
                let intrinsic = self.int_intrinsic(ty);
                self.apply(intrinsic, [x, y, y])
            }
            choice => {
                let op = if choice == 6 && ty.is_int() { BinaryOp::Or } else { self.total_op(ty) };
                self.binary(op, x, y)
            }
        }
    }

    /// Builds with poison flags wherever they are allowed, to catch a merge that keeps too many.
    fn with_poison_flags(&mut self, build: impl FnOnce(&mut Self) -> Value) -> Value {
        let usual = self.style.flag_rarity;
        self.style.flag_rarity = if self.choices.one_in(6) { usual } else { 1 };
        let built = build(self);
        self.style.flag_rarity = usual;
        built
    }

    /// The operands of an instruction, by position, that any value of their type may replace.
    fn exchangeable(&self, value: Value) -> Vec<(usize, Value)> {
        let Some(op) = self.frame.function.op(value) else { return Vec::new() };
        let count = match *op {
            // A constant dividend may have -1 for its divisor, and the least number is rare enough.
            Op::Binary { op, .. } if op.is_shift() || op.is_division() => 1,
            Op::Binary { .. } | Op::FNeg { .. } | Op::ICmp { .. } | Op::FCmp { .. } => 2,
            Op::Cast {
                op: CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::FpExt, ..
            } => 1,
            Op::Select { .. } | Op::Shuffle { .. } => 3,
            Op::Intrinsic { intrinsic, .. } if intrinsic.is_shift() => 1,
            Op::Intrinsic { intrinsic, .. } => intrinsic.arity(),
            Op::Cast { .. }
            | Op::Freeze { .. }
            | Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Gep { .. }
            | Op::ExtractValue { .. }
            | Op::InsertValue { .. }
            | Op::ExtractElement { .. }
            | Op::InsertElement { .. }
            | Op::Call { .. }
            | Op::DynamicAlloca { .. }
            | Op::Atomic { .. }
            | Op::Stateful { .. }
            | Op::Opaque { .. }
            | Op::Assume { .. }
            | Op::MemCopy { .. }
            | Op::MemSet { .. }
            | Op::LifetimeStart { .. }
            | Op::LifetimeEnd { .. } => 0,
        };
        op.operands().enumerate().take(count).filter(|&(_, v)| !self.ty(v).is_pointer()).collect()
    }

    /// An instruction again, with one operand exchanged, and perhaps with other flags.
    fn repeat(&mut self, original: Value, position: usize, operand: Value) -> Value {
        let Some(mut op) = self.frame.function.op(original).cloned() else { return original };
        op.operands_mut().nth(position).into_iter().for_each(|old| *old = operand);
        let flags = match self.choices.below(6) {
            0 if let Op::Binary { op, .. } = op => self.some_flags(op.allowed_flags()),
            1 => Flags::NONE,
            _ => op.flags(),
        };
        op.flags_mut().into_iter().for_each(|old| *old = flags);
        self.emit_adjustable(self.ty(original), op)
    }

    /// An earlier instruction again, on an operand of the same kind. `None` if none is at hand.
    pub(super) fn vary_earlier(&mut self, ty: Type) -> Option<Value> {
        let original = self.existing(|found| found == ty)?;
        let operands = self.exchangeable(original);
        let (position, old) = *operands.get(self.choices.below(operands.len()))?;
        let new = self.sibling(old);
        Some(self.repeat(original, position, new))
    }

    /// The instruction of another block again, with other values for those that are not in scope.
    pub(crate) fn imitate(&mut self, model: Value) {
        let (exchangeable, function) = (self.exchangeable(model), &self.frame.function);
        let Some(mut op) = function.op(model).cloned() else { return };
        let is_visible = |value| function.op(value).is_none() || self.frame.pool.contains(&value);
        let hidden = op.operands().enumerate().filter(|&(_, operand)| !is_visible(operand));
        let hidden: Vec<(usize, Value)> = hidden.collect();
        if exchangeable.is_empty()
            || self.must_be_defined
            || hidden.iter().any(|found| !exchangeable.contains(found))
        {
            return;
        }
        let chosen = self.choices.among(&exchangeable);
        for (position, operand) in op.operands_mut().enumerate() {
            if hidden.iter().chain([&chosen]).any(|&(replaced, _)| replaced == position) {
                *operand = self.operand_or_constant(self.ty(*operand));
            }
        }
        self.emit_adjustable(self.ty(model), op);
    }

    /// A related constant for a constant. For a variable another, or one step away from it.
    fn sibling(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        match self.frame.function.as_bits(value) {
            Some(bits) if ty.is_int() => {
                let related = numbers::relative(&mut self.choices.rng(), ty.width(), bits);
                let multiple = bits.wrapping_mul(self.choices.pick([0, 2, 3, u128::MAX]));
                let bits = self.choices.pick([related, multiple]);
                self.bits(ty, bits)
            }
            _ if self.choices.one_in(3) => {
                let other = self.partner(value);
                self.with_poison_flags(|b| b.any_operation(value, other))
            }
            _ => self.operand_besides(value),
        }
    }
}

/// `(x op z) join (y op z)`, `(x op z) op z` and `(c ? x op z : x) op z`.
pub(super) fn side_by_side(b: &mut Builder<'_>, ty: Type) -> Value {
    let first = match b.choices.below(10) {
        0 | 1 => b.operand(ty),
        2 if ty.is_int() && ty.width().bits() > 1 => {
            let (narrow, signed) = (b.narrower(ty), b.choices.one_in(2));
            let x = b.operand(narrow);
            b.resize(x, ty, signed)
        }
        3..6 => {
            // Small numbers make poison less likely.
            let small = b.choices.pick([2, 4, 6, 8, 12, 16, 64]);
            let small = b.choices.pick([small, u128::wrapping_neg(small)]);
            let k =
                if ty.is_int() && b.choices.one_in(2) { b.bits(ty, small) } else { b.constant(ty) };
            let y = b.operand(ty);
            b.with_poison_flags(|b| b.any_operation(k, y))
        }
        _ => {
            let x = b.operand(ty);
            let y = b.partner(x);
            b.with_poison_flags(|b| b.any_operation(x, y))
        }
    };
    let operands = b.exchangeable(first);
    let Some(&(position, old)) = operands.get(b.choices.below(operands.len())) else {
        return first;
    };
    let can_nest = b.ty(old) == ty;
    let new = match b.choices.below(10) {
        0 => old,
        1 if can_nest => return b.repeat(first, position, first),
        2..4 if can_nest => {
            let condition = b.condition_for(ty);
            let chosen = b.select(condition, first, old);
            let again = b.repeat(first, position, chosen);
            // A compiler can wrongly copy a flag only to an instruction that lacks it.
            if let Some(flags) = b.frame.function.op_mut(again).and_then(Op::flags_mut) {
                *flags = b.choices.pick([*flags, Flags::NONE]);
            }
            return again;
        }
        _ => b.sibling(old),
    };
    let second = b.repeat(first, position, new);
    match b.choices.below(7) {
        0..3 if ty.is_int() => {
            let holds = b.compare(first, second);
            b.resize(holds, ty, false)
        }
        3 => {
            let condition = b.compare(first, second);
            b.select(condition, first, second)
        }
        4 => {
            let condition = b.condition_for(ty);
            b.select(condition, first, second)
        }
        _ => b.any_operation(first, second),
    }
}

/// The operators that 0, 1 or -1 makes trivial, and whether they then give it or the other operand.
fn with_special_operand(bits: u128) -> &'static [(BinaryOp, bool)] {
    use BinaryOp::{Add, And, Mul, Or, Xor};
    match bits {
        0 => &[(And, true), (Mul, true), (And, true), (Or, false), (Add, false), (Xor, false)],
        1 => &[(Mul, false)],
        _ => &[(Or, true), (And, false)],
    }
}

/// `x == k ? what the operation gives for k : x op y`, whose select may or may not be needed.
pub(super) fn special_case(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    let y = if b.choices.one_in(2) {
        let z = b.operand_besides(x);
        let other = b.partner(z);
        b.with_poison_flags(|b| b.any_operation(z, other))
    } else {
        b.partner(x)
    };
    let [zero, one, other] = match ty.is_float() {
        true => [0.0, 1.0, -0.0].map(|number| ty.element().float_bits(number)),
        false => [0, 1, u128::MAX],
    };
    let bits = b.choices.pick([zero, zero, zero, one, other, other]);
    let k = if b.choices.one_in(5) { y } else { b.k(ty, bits) };
    let [lhs, rhs] = b.choices.pick([[x, y], [x, y], [y, x]]);
    let (general, expected) = if ty.is_int() && b.choices.one_in(2) {
        let (op, gives_k) = b.choices.among(with_special_operand(bits));
        (b.binary(op, lhs, rhs), Some(if gives_k { k } else { y }))
    } else {
        (b.any_operation(lhs, rhs), None)
    };
    let position = b.exchangeable(general).into_iter().find(|&(_, operand)| operand == x);
    let special = match (b.choices.below(6), position) {
        _ if let Some(expected) = expected => expected,
        (0, Some((position, _))) => b.repeat(general, position, k),
        (0..3, _) => k,
        (3, _) => x,
        _ => y,
    };
    let is_special = if ty.is_float() {
        let predicate =
            b.choices.pick([FloatPredicate::Oeq, FloatPredicate::Oeq, FloatPredicate::Ueq]);
        b.fcmp(predicate, x, k)
    } else {
        b.icmp(IntPredicate::Eq, x, k)
    };
    b.select(is_special, special, general)
}
