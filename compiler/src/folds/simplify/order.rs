//! Proves that one value is at most another from how they are made: a min is at most its operands,
//! a max at least, and so are a mask, a quotient, a remainder and a sum that cannot wrap.

use foldcheck_ir::{BinaryOp, Flags, IntPredicate, Intrinsic, Op, Value};

use super::Simplifier;
use super::compare::{answers, decided};

const DEPTH: u8 = 3;

/// How a value stands to its operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Below,
    Above,
}

/// A stronger proof compares as greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    AtMost,
    Less,
}

impl Simplifier<'_> {
    pub(super) fn by_order(&self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Option<bool> {
        let signed = predicate.is_signed();
        let (up, down) =
            (self.at_most(signed, lhs, rhs, DEPTH), self.at_most(signed, rhs, lhs, DEPTH));
        decided(
            predicate,
            [down.is_none(), up != Some(Proof::Less) && down != Some(Proof::Less), up.is_none()],
        )
    }

    pub(super) fn is_ordered(&self, signed: bool, a: Value, b: Value) -> bool {
        self.at_most(signed, a, b, DEPTH).or_else(|| self.at_most(signed, b, a, DEPTH)).is_some()
    }

    fn at_most(&self, signed: bool, a: Value, b: Value, depth: u8) -> Option<Proof> {
        if self.same(a, b) {
            return Some(Proof::AtMost);
        }
        let depth = depth.checked_sub(1)?;
        let through_a = self
            .limits(signed, a, Side::Below)
            .filter_map(|(limit, step)| Some(step.max(self.at_most(signed, limit, b, depth)?)));
        let through_b = self
            .limits(signed, b, Side::Above)
            .filter_map(|(limit, step)| Some(step.max(self.at_most(signed, a, limit, depth)?)));
        through_a.chain(through_b).max()
    }

    /// The operands that `value` is below, or above.
    fn limits(
        &self,
        signed: bool,
        value: Value,
        side: Side,
    ) -> impl Iterator<Item = (Value, Proof)> {
        use BinaryOp::*;
        let at_most = |operand| Some((operand, Proof::AtMost));
        let limits = match (self.extreme(value), self.as_binary(value)) {
            (Some((predicate, x, y)), _)
                if predicate.is_signed() == signed
                    && answers(predicate)[0] == (side == Side::Below) =>
            {
                [at_most(x), at_most(y)]
            }
            (_, Some(binary)) if !signed => match (binary.op, side) {
                (And, Side::Below) | (Or, Side::Above) => {
                    [at_most(binary.lhs), at_most(binary.rhs)]
                }
                (Add, Side::Above) if binary.flags.contains(Flags::NUW) => {
                    [at_most(binary.lhs), at_most(binary.rhs)]
                }
                (Sub, Side::Below) if binary.flags.contains(Flags::NUW) => {
                    [at_most(binary.lhs), None]
                }
                (UDiv | LShr, Side::Below) => [at_most(binary.lhs), None],
                (URem, Side::Below) => [at_most(binary.lhs), Some((binary.rhs, Proof::Less))],
                (
                    Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or
                    | Xor | FAdd | FSub | FMul | FDiv | FRem,
                    _,
                ) => [None; 2],
            },
            _ => [None; 2],
        };
        limits.into_iter().flatten()
    }

    /// A min or a max, as `x` if `x predicate y` and else `y`.
    pub(super) fn extreme(&self, value: Value) -> Option<(IntPredicate, Value, Value)> {
        let op = self.function.op(value)?;
        if let Op::Intrinsic { intrinsic, ref args } = *op {
            return Some((extreme_predicate(intrinsic)?, args[0], args[1]));
        }
        let Op::Select { condition, if_true, if_false, .. } = *op else { return None };
        let &Op::ICmp { predicate, lhs, rhs, .. } = self.function.op(condition)? else {
            return None;
        };
        let spellings = [(predicate, lhs, rhs), (predicate.swapped(), rhs, lhs)];
        spellings.into_iter().find(|&(_, x, y)| {
            !predicate.is_equality() && self.same(x, if_true) && self.same(y, if_false)
        })
    }
}

pub(super) fn extreme_predicate(intrinsic: Intrinsic) -> Option<IntPredicate> {
    use IntPredicate::{Sge, Sle, Uge, Ule};
    use Intrinsic::{SMax, SMin, UMax, UMin};
    let extremes = [(SMin, Sle), (SMax, Sge), (UMin, Ule), (UMax, Uge)];
    extremes.into_iter().find_map(|(of, predicate)| (of == intrinsic).then_some(predicate))
}
