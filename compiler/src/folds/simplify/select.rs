//! `select`. The arm that is not chosen may be poison, so `select c, x, false` is not `and c, x`.

use foldcheck_ir::{BinaryOp, IntPredicate, Op, Value};

use super::{Budget, Found, Rule, Simplifier};
use crate::Fault;

impl Simplifier<'_> {
    pub(super) fn select(
        &mut self,
        condition: Value,
        if_true: Value,
        if_false: Value,
        budget: Budget,
    ) -> Found {
        if let Some(bit) = self.function.as_bits(condition) {
            return Some((Rule::SelectConstant, if bit == 1 { if_true } else { if_false }));
        }
        if self.same(if_true, if_false) || self.is_poison(if_false) {
            return Some((Rule::SelectSameArms, if_true));
        }
        if self.is_poison(if_true) {
            return Some((Rule::SelectSameArms, if_false));
        }
        let gives = |arm, bit| arm == condition || self.is(arm, bit);
        if self.ty(condition) == self.ty(if_true) && gives(if_true, 1) && gives(if_false, 0) {
            return Some((Rule::BooleanSelect, condition));
        }
        let &Op::ICmp { predicate, lhs, rhs, .. } = self.function.op(condition)? else {
            return None;
        };
        // Equal pointers may still be of different objects.
        let is_integer = self.ty(lhs).is_int();
        self.bit_test(predicate, lhs, rhs, if_true, if_false).or_else(|| {
            if !(is_integer && predicate.is_equality()) {
                return None;
            }
            let (if_equal, otherwise) = if predicate == IntPredicate::Eq {
                (if_true, if_false)
            } else {
                (if_false, if_true)
            };
            let mut equalities = [(lhs, rhs), (rhs, lhs)].into_iter();
            equalities
                .any(|(x, y)| self.agree_where_equal(x, y, if_equal, otherwise, budget))
                .then_some((Rule::SelectEquality, otherwise))
        })
    }

    /// Whether `otherwise` may stand for `if_equal` wherever `x` is `y`.
    fn agree_where_equal(
        &mut self,
        x: Value,
        y: Value,
        if_equal: Value,
        otherwise: Value,
        budget: Budget,
    ) -> bool {
        if self.same(if_equal, x) && self.same(otherwise, y) {
            return true;
        }
        let substituted = |value| {
            let binary =
                self.as_binary(value).filter(|binary| binary.lhs == x || binary.rhs == x)?;
            let [lhs, rhs] =
                [binary.lhs, binary.rhs].map(|operand| if operand == x { y } else { operand });
            Some(super::Binary { lhs, rhs, ..binary })
        };
        let (chosen, other, Some(budget)) =
            (substituted(if_equal), substituted(otherwise), budget.spend())
        else {
            return false;
        };
        // The chosen arm may be refined freely.
        if chosen
            .and_then(|binary| self.ask(binary.op, binary.lhs, binary.rhs, budget))
            .is_some_and(|value| self.same(value, otherwise))
        {
            return true;
        }
        // The other must be no more poisonous than what it simplifies to, or than the condition.
        let Some(other) = other.filter(|other| other.flags.is_empty() && !other.op.is_shift())
        else {
            return false;
        };
        let is_harmless = |operand| {
            operand == y || operand == if_equal || self.function.as_bits(operand).is_some()
        };
        let adds_no_poison = (is_harmless(other.lhs) && is_harmless(other.rhs))
            || self.options.has(Fault::SimplifySelectAddsPoison);
        let gives_arm = |simplifier: &Self, value| {
            simplifier.same(value, if_equal) || (if_equal == x && simplifier.same(value, y))
        };
        adds_no_poison
            && self
                .ask(other.op, other.lhs, other.rhs, budget)
                .is_some_and(|value| gives_arm(self, value))
    }

    /// A choice, by one bit of `x`, between `x` and `x` with that bit set or cleared.
    fn bit_test(
        &self,
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
        if_true: Value,
        if_false: Value,
    ) -> Found {
        let width = self.ty(lhs).width();
        let masked = self
            .matching(BinaryOp::And, lhs)
            .and_then(|and| Some((and.lhs, self.function.as_bits(and.rhs)?)));
        let ((x, bit), is_set) = if predicate == IntPredicate::Slt && self.is(rhs, 0) {
            ((lhs, width.sign_bit()), true)
        } else if predicate == IntPredicate::Sgt && self.is(rhs, u128::MAX) {
            ((lhs, width.sign_bit()), false)
        } else if predicate.is_equality() && self.is(rhs, 0) {
            (masked.filter(|(_, bit)| bit.is_power_of_two())?, predicate == IntPredicate::Ne)
        } else {
            return None;
        };
        let (if_set, if_clear) = if is_set { (if_true, if_false) } else { (if_false, if_true) };
        let changed = self.as_binary([if_true, if_false].into_iter().find(|&arm| arm != x)?)?;
        let is_choice =
            (if_true == x || if_false == x) && changed.lhs == x && changed.flags.is_empty();
        // Where the change does nothing the arms are equal, so only the other case decides.
        let clears = changed.op == BinaryOp::And && self.is(changed.rhs, !bit);
        let sets = changed.op == BinaryOp::Or && self.is(changed.rhs, bit);
        (is_choice && (clears || sets))
            .then_some((Rule::SelectBitTest, if clears { if_set } else { if_clear }))
    }
}
