//! Conditions: compares, and trees of `and`, `or` and `xor` over them.

use foldcheck_ir::{BinaryOp, FloatPredicate, IntPredicate, Intrinsic, Op, Scalar, Type, Value};

use crate::Feature;
use crate::builder::Builder;

impl Builder<'_> {
    /// A condition for choosing between values of type `arms`: one for all lanes, or one for each.
    pub(crate) fn condition_for(&mut self, arms: Type) -> Value {
        let per_lane = !self.choices.one_in(4);
        self.condition(if per_lane { arms.with_element(Scalar::I1) } else { Type::I1 })
    }

    pub(crate) fn condition(&mut self, ty: Type) -> Value {
        match self.choices.below(if self.expression_depth < 2 { 10 } else { 6 }) {
            0..4 => leaf(self, ty),
            4 | 5 => self.existing(|found| found == ty).unwrap_or_else(|| leaf(self, ty)),
            6 => compare_pair(self, ty),
            _ => tree(self, ty),
        }
    }

    /// Any compare of two integers or floats.
    pub(crate) fn compare(&mut self, lhs: Value, rhs: Value) -> Value {
        if self.ty(lhs).is_float() {
            // `false` and `true` stand first and last.
            let predicates = if self.choices.one_in(6) {
                FloatPredicate::ALL
            } else {
                &FloatPredicate::ALL[1..15]
            };
            // Each of these needs two of ARM's condition codes.
            let double = self.choices.pick([FloatPredicate::One, FloatPredicate::Ueq]);
            let predicate =
                if self.choices.one_in(8) { double } else { self.choices.among(predicates) };
            self.fcmp(predicate, lhs, rhs)
        } else {
            let predicate = self.choices.among(IntPredicate::ALL);
            self.icmp(predicate, lhs, rhs)
        }
    }

    /// `and`, `or` or `xor`, or the `select` that is an `and` or an `or` without its poison.
    fn connect(&mut self, lhs: Value, rhs: Value) -> Value {
        let ty = self.ty(lhs);
        match self.choices.below(12) {
            0..5 => self.binary(BinaryOp::And, lhs, rhs),
            5..9 => self.binary(BinaryOp::Or, lhs, rhs),
            9 => self.binary(BinaryOp::Xor, lhs, rhs),
            choice => {
                let constant = self.bits(ty, (choice == 10).into());
                let (if_true, if_false) =
                    if choice == 10 { (constant, rhs) } else { (rhs, constant) };
                self.select(lhs, if_true, if_false)
            }
        }
    }

    /// A type to compare that has as many lanes as `ty`.
    fn compared_type(&mut self, ty: Type) -> Type {
        if self.has(Feature::Floats) && ty.is_scalar() && self.choices.one_in(4) {
            return self.type_where(|other| other.is_float() && other.is_scalar());
        }
        let preferred = self.type_where(|other| {
            other.lane_count() == ty.lane_count() && other.is_vector() == ty.is_vector()
        });
        ty.with_element(preferred.element())
    }
}

pub(crate) fn tree(b: &mut Builder<'_>, ty: Type) -> Value {
    let leaves = b.choices.up_to(b.config.max_tree_leaves, [2, 2, 2, 3, 3, 4, 4, 5, 5, 7]);
    let is_pure = b.choices.one_in(2);
    b.expression_depth += 2;
    let root = subtree(b, ty, leaves, is_pure);
    b.expression_depth -= 2;
    root
}

/// A pure tree has only `and` and `or`, so that all of it can short-circuit.
fn subtree(b: &mut Builder<'_>, ty: Type, leaves: u32, is_pure: bool) -> Value {
    let value = if leaves == 1 {
        let old = b.choices.percent(b.style.sharing / 3).then(|| b.existing(|found| found == ty));
        old.flatten().unwrap_or_else(|| leaf(b, ty))
    } else {
        let left = b.choices.between(1, leaves - 1);
        let lhs = subtree(b, ty, left, is_pure);
        let rhs = subtree(b, ty, leaves - left, is_pure);
        let op = b.choices.pick([BinaryOp::And, BinaryOp::Or]);
        if is_pure { b.emit(ty, Op::binary(op, lhs, rhs)) } else { b.connect(lhs, rhs) }
    };
    b.frame.info[value].picked = true;
    if !is_pure && b.choices.one_in(6) { b.not(value) } else { value }
}

pub(super) fn leaf(b: &mut Builder<'_>, ty: Type) -> Value {
    let (compared, int) = (b.compared_type(ty), b.int_type_like(ty));
    match b.choices.below(40) {
        0..22 => {
            let lhs = b.operand(compared);
            let rhs = b.partner(lhs);
            b.compare(lhs, rhs)
        }
        22..27 => {
            let dirty = b.operand(int);
            b.resize(dirty, ty, false)
        }
        27..30 => bit_test(b, int),
        30 | 31 => range_check(b, int),
        32..35 if ty.is_scalar() && b.has(Feature::Intrinsics) => overflow_bit(b, int),
        35 if ty.is_scalar() && b.has(Feature::Memory) => b.compare_pointers(),
        36 => b.operand(ty),
        _ => against_zero(b, int),
    }
}

/// What ARM can read off the flags of the operation itself.
fn against_zero(b: &mut Builder<'_>, int: Type) -> Value {
    use IntPredicate::*;
    let mut value = b.operand(int);
    if !b.choices.one_in(3) {
        let (op, rhs) = (b.total_op(int), b.partner(value));
        value = b.binary(op, value, rhs);
    }
    let (predicate, bits) = b.choices.pick([
        (Eq, 0),
        (Ne, 0),
        (Slt, 0),
        (Sgt, 0),
        (Sgt, u128::MAX),
        (Slt, 1),
        (Eq, u128::MAX),
    ]);
    b.icmp_k(predicate, value, bits)
}

pub(super) fn bit_test(b: &mut Builder<'_>, int: Type) -> Value {
    let mut value = b.operand(int);
    if b.choices.one_in(4) {
        let (op, amount) = (b.shift_op(), b.amount(int));
        value = b.shift(op, value, amount);
    }
    let mask = if b.choices.one_in(2) { b.integer(int) } else { 1 << b.amount(int) };
    let masked = b.binary_k(BinaryOp::And, value, mask);
    let (predicate, wanted) =
        (b.choices.pick([IntPredicate::Eq, IntPredicate::Ne]), b.choices.pick([0, 0, mask]));
    b.icmp_k(predicate, masked, wanted)
}

fn range_check(b: &mut Builder<'_>, int: Type) -> Value {
    let value = b.operand(int);
    let half = 1_u128 << b.amount(int).min(int.width().bits() - 2);
    // A power of two asks whether the value fits a narrower signed type.
    let (offset, size) = if b.choices.one_in(3) {
        (half, 2 * half)
    } else {
        (b.integer(int), b.integer(int).max(2))
    };
    let moved = b.binary_k(BinaryOp::Add, value, offset);
    let predicate = b.choices.pick([IntPredicate::Ult, IntPredicate::Ult, IntPredicate::Ugt]);
    b.icmp_k(predicate, moved, size)
}

fn overflow_bit(b: &mut Builder<'_>, int: Type) -> Value {
    use Intrinsic::*;
    let intrinsic = b.choices.pick([
        SAddOverflow,
        UAddOverflow,
        SSubOverflow,
        USubOverflow,
        SMulOverflow,
        UMulOverflow,
    ]);
    let lhs = b.operand(int);
    let rhs = b.partner(lhs);
    let (lhs, rhs) = if b.choices.one_in(6) { (rhs, lhs) } else { (lhs, rhs) };
    let [result, overflowed] = b.with_overflow(intrinsic, lhs, rhs);
    b.frame.info[result].consumed = b.choices.one_in(2);
    overflowed
}

/// Two compares with something in common, which a compiler may merge.
pub(super) fn compare_pair(b: &mut Builder<'_>, ty: Type) -> Value {
    let compared = b.compared_type(ty);
    let x = b.operand(compared);
    let y = b.partner(x);
    let first = b.compare(x, y);
    let (lhs, rhs) = match b.choices.below(5) {
        0 => (x, y),
        1 | 2 => (x, b.partner(x)),
        _ => (b.operand_besides(x), y),
    };
    let keeps_predicate = b.choices.one_in(2);
    let model = b.frame.function.op(first).filter(|_| keeps_predicate);
    let second = if let Some(&Op::ICmp { predicate, .. }) = model {
        b.icmp(predicate, lhs, rhs)
    } else if let Some(&Op::FCmp { predicate, .. }) = model {
        b.fcmp(predicate, lhs, rhs)
    } else {
        b.compare(lhs, rhs)
    };
    b.connect(first, second)
}

/// A `not` of a condition that has another use, under an `and` or an `or`, for De Morgan folds.
pub(super) fn inverted_pair(b: &mut Builder<'_>, ty: Type) -> Value {
    let shared = leaf(b, ty);
    let inverted = b.not(shared);
    let other = leaf(b, ty);
    let joined = b.connect(inverted, other);
    b.frame.info[shared].consumed = b.choices.one_in(4);
    b.frame.info[other].consumed = !b.choices.one_in(4);
    joined
}
