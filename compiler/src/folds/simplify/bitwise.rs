//! Identities of `and` and `or`.

use foldcheck_ir::BinaryOp::{And, LShr, Or, Shl, Sub};
use foldcheck_ir::{CastOp, Value};

use super::{Binary, Found, Rule, Simplifier};

impl Simplifier<'_> {
    pub(super) fn and_or(&mut self, binary: Binary) -> Found {
        let is_and = binary.op == And;
        for (x, other) in binary.commuted() {
            let dual = self.matching(if is_and { Or } else { And }, other);
            if dual.is_some_and(|dual| self.same(dual.lhs, x) || self.same(dual.rhs, x)) {
                return Some((Rule::Absorption, x));
            }
            if is_and && self.is_negation(other, x) && self.has_at_most_one_bit(x, 3) {
                return Some((Rule::LowestBit, x));
            }
        }
        if self.ty(binary.lhs).width().bits() == 1 {
            return self.compare_pair(binary);
        }
        let (lhs, rhs) = (self.bounds(binary.lhs), self.bounds(binary.rhs));
        [(binary.lhs, lhs, rhs), (binary.rhs, rhs, lhs)].into_iter().find_map(|(x, own, other)| {
            let unchanged = if is_and { own.zeros | other.ones } else { own.ones | other.zeros };
            (unchanged == own.width.mask()).then_some((Rule::RedundantMask, x))
        })
    }

    fn is_negation(&self, value: Value, of: Value) -> bool {
        self.matching(Sub, value).is_some_and(|sub| self.is(sub.lhs, 0) && self.same(sub.rhs, of))
    }

    fn has_at_most_one_bit(&self, value: Value, depth: u8) -> bool {
        let inner = |value| depth > 0 && self.has_at_most_one_bit(value, depth - 1);
        let binary = self.as_binary(value);
        if let Some(Binary { op: Shl | LShr, lhs, .. }) = binary {
            inner(lhs)
        } else if let Some(and @ Binary { op: And, .. }) = binary {
            and.commuted().into_iter().any(|(x, other)| self.is_negation(other, x) || inner(x))
        } else {
            self.function.as_bits(value).is_some_and(|bits| bits.count_ones() <= 1)
                || self.cast_from(CastOp::ZExt, value).is_some_and(inner)
        }
    }

    fn compare_pair(&mut self, binary: Binary) -> Found {
        let possible = self.possible_answers(binary.lhs, self.function.op(binary.rhs)?)?;
        let result = |[a, b]: [bool; 2]| if binary.op == And { a && b } else { a || b };
        let always = |expected: fn([bool; 2]) -> bool| {
            possible.iter().all(|answers| result(answers) == expected(answers))
        };
        let constant = [false, true]
            .into_iter()
            .find(|&constant| possible.iter().all(|answers| result(answers) == constant));
        match constant {
            Some(constant) => self.number(Rule::ComparePair, self.ty(binary.lhs), constant.into()),
            None if always(|[a, _]| a) => Some((Rule::ComparePair, binary.lhs)),
            None => always(|[_, b]| b).then_some((Rule::ComparePair, binary.rhs)),
        }
    }
}
