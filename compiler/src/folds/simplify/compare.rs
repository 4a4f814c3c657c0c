//! `icmp`.

use foldcheck_ir::{BinaryOp, CastOp, Flags, IntPredicate, Op, Scalar, Type, Value};

use super::bounds::Bounds;
use super::{Binary, Budget, Found, Rule, Simplifier};
use crate::Fault;

/// What a predicate says of operands that are less, equal and greater.
pub(super) fn answers(predicate: IntPredicate) -> [bool; 3] {
    [0, 1, 2].map(|lhs| predicate.holds(Scalar::I8.width(), lhs, 1))
}

/// The answer, if it is the same for every order (less, equal, greater) that is `possible`.
pub(super) fn decided(predicate: IntPredicate, possible: [bool; 3]) -> Option<bool> {
    let mut answers = answers(predicate)
        .into_iter()
        .zip(possible)
        .filter_map(|(answer, possible)| possible.then_some(answer));
    answers.next().filter(|&first| answers.all(|answer| answer == first))
}

fn by_ranges(predicate: IntPredicate, lhs: Bounds, rhs: Bounds) -> Option<bool> {
    let views = [false, true]
        .into_iter()
        .filter(|&signed| predicate.is_equality() || signed == predicate.is_signed());
    views.into_iter().find_map(|signed| {
        let (a, b) = (lhs.range(signed), rhs.range(signed));
        decided(
            predicate,
            [a.least < b.most, a.least <= b.most && b.least <= a.most, a.most > b.least],
        )
    })
}

/// The predicate that asks the same of numbers that are not negative.
fn unsigned(predicate: IntPredicate) -> IntPredicate {
    let mut all = IntPredicate::ALL.iter().copied();
    all.find(|other| !other.is_signed() && answers(*other) == answers(predicate))
        .unwrap_or(predicate)
}

impl Simplifier<'_> {
    pub(super) fn icmp(
        &mut self,
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
        budget: Budget,
    ) -> Found {
        if self.function.as_constant(lhs).is_some() && self.function.as_constant(rhs).is_none() {
            return self.icmp(predicate.swapped(), rhs, lhs, budget);
        }
        let ty = self.ty(lhs).with_element(Scalar::I1);
        if let Some((rule, answer)) = self.decide(predicate, lhs, rhs) {
            return self.number(rule, ty, answer.into());
        }
        if let Some(bits) = self.function.as_bits(rhs).filter(|_| self.ty(lhs) == ty) {
            let [on_false, on_true] = [0, 1].map(|bit| predicate.holds(ty.width(), bit, bits));
            return (on_true && !on_false).then_some((Rule::CompareBoolean, lhs));
        }
        let budget = budget.spend()?;
        let narrower = self
            .without_extensions(predicate, lhs, rhs)
            .map(|compare| (Rule::CompareExtended, compare));
        let (rule, compare) = narrower.or_else(|| {
            Some((Rule::CompareShared, self.without_shared_operand(predicate, lhs, rhs)?))
        })?;
        Some((rule, self.operation(ty, &compare, budget)?.1))
    }

    fn decide(&self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Option<(Rule, bool)> {
        if self.same(lhs, rhs) {
            return Some((Rule::CompareSame, answers(predicate)[1]));
        }
        let pointer =
            |value| if self.ty(value) == Type::PTR { Some(value) } else { self.address_in(value) };
        if let Some(decided) = pointer(lhs)
            .and_then(|lhs| self.compare_pointers(predicate, lhs, pointer(rhs).unwrap_or(rhs)))
        {
            return Some(decided);
        }
        let (a, b) = (self.bounds(lhs), self.bounds(rhs));
        if let Some(answer) = by_ranges(predicate, a, b) {
            return Some((Rule::CompareRanges, answer));
        }
        if predicate.is_equality() && (a.zeros & b.ones | a.ones & b.zeros) != 0 {
            return Some((Rule::CompareKnownBits, predicate == IntPredicate::Ne));
        }
        if let Some(shift) = self
            .as_binary(lhs)
            .filter(|shift| shift.op.is_shift() && self.function.as_bits(shift.lhs).is_some())
        {
            let mut each = self
                .bounds(shift.lhs)
                .shifts(shift.op, shift.flags, self.bounds(shift.rhs))
                .map(|shifted| by_ranges(predicate, shifted, b));
            if let Some(answer) =
                each.next().flatten().filter(|&first| each.all(|answer| answer == Some(first)))
            {
                return Some((Rule::CompareShiftedConstant, answer));
            }
        }
        let predicate =
            if a.signed.least >= 0 && b.signed.least >= 0 && !self.is_ordered(true, lhs, rhs) {
                unsigned(predicate)
            } else {
                predicate
            };
        Some((Rule::CompareWithOperand, self.by_order(predicate, lhs, rhs)?))
    }

    /// The same compare in the narrow type, if both sides are extended alike or one is a constant
    /// that fits.
    fn without_extensions(
        &mut self,
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
    ) -> Option<Op> {
        let (op, narrow_lhs) = [CastOp::ZExt, CastOp::SExt]
            .into_iter()
            .find_map(|op| Some((op, self.cast_from(op, lhs)?)))?;
        let (wide, narrow) = (self.ty(lhs).width(), self.ty(narrow_lhs));
        let narrow_rhs = match self.function.as_bits(rhs) {
            Some(bits) if op == CastOp::ZExt && bits <= narrow.width().mask() => {
                self.function.bits(narrow, bits)
            }
            Some(bits)
                if op == CastOp::SExt && wide.signed(bits) == narrow.width().signed(bits) =>
            {
                self.function.bits(narrow, bits)
            }
            _ => self.cast_from(op, rhs).filter(|&source| self.ty(source) == narrow)?,
        };
        Some(Op::icmp(
            if op == CastOp::ZExt { unsigned(predicate) } else { predicate },
            narrow_lhs,
            narrow_rhs,
        ))
    }

    /// `x + y` against `x + z` or `x`, and `x op k` against `y op k`, where `op` keeps the order.
    fn without_shared_operand(
        &mut self,
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
    ) -> Option<Op> {
        use BinaryOp::*;
        let no_wrap = if predicate.is_signed() { Flags::NSW } else { Flags::NUW };
        let sum = |value| {
            self.matching(Add, value)
                .filter(|add| predicate.is_equality() || add.flags.contains(no_wrap))
        };
        let terms = |value| {
            sum(value)
                .into_iter()
                .flat_map(Binary::commuted)
                .map(|(x, y)| (x, Some(y)))
                .chain([(value, None)])
        };
        let rests = terms(lhs)
            .find_map(|(x, y)| Some((y, terms(rhs).find(|&(other, _)| self.same(x, other))?.1)));
        if let Some((y, z)) = rests {
            let [y, z] =
                [y, z].map(|rest| rest.unwrap_or_else(|| self.function.bits(self.ty(lhs), 0)));
            return Some(Op::icmp(predicate, y, z));
        }
        let (a, b) = self
            .as_binary(lhs)
            .zip(self.as_binary(rhs))
            .filter(|(a, b)| a.op == b.op && self.same(a.rhs, b.rhs))?;
        let both = a.flags & b.flags;
        let keeps_order = match a.op {
            Shl => both.contains(no_wrap) || both.contains(Flags::NSW),
            UDiv | LShr => both.contains(Flags::EXACT) && !predicate.is_signed(),
            AShr => both.contains(Flags::EXACT),
            // A negative divisor turns the order round.
            SDiv => {
                both.contains(Flags::EXACT)
                    && (predicate.is_equality() || self.options.has(Fault::SimplifyExactSdivOrder))
            }
            Add | Sub | Mul | URem | SRem | And | Or | Xor | FAdd | FSub | FMul | FDiv | FRem => {
                false
            }
        };
        keeps_order.then(|| Op::icmp(predicate, a.lhs, b.lhs))
    }
}
