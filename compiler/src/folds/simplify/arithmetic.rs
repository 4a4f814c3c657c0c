//! Identities of `add`, `sub`, `mul`, the divisions and the shifts.

use foldcheck_ir::BinaryOp::*;
use foldcheck_ir::{CastOp, Flags, Op, Scalar, Value};

use super::{Binary, Budget, Found, Rule, Simplifier};
use crate::Fault;

impl Simplifier<'_> {
    pub(super) fn integer_arithmetic(&mut self, binary: Binary, budget: Budget) -> Found {
        let found =
            self.with_constant(binary).or_else(|| self.with_itself(binary)).or_else(
                || match binary.op {
                    Add | Sub | Mul if self.ty(binary.lhs).element() == Scalar::I1 => {
                        let op = if binary.op == Mul { And } else { Xor };
                        Some((
                            Rule::BooleanArithmetic,
                            self.ask(op, binary.lhs, binary.rhs, budget.spend()?)?,
                        ))
                    }
                    Add => self.add(binary),
                    Sub => self.sub(binary, budget),
                    Mul => self.mul(binary),
                    And | Or => self.and_or(binary),
                    Shl | LShr | AShr => self.shift(binary),
                    UDiv | SDiv | URem | SRem => self.division(binary),
                    Xor | FAdd | FSub | FMul | FDiv | FRem => None,
                },
            );
        found.or_else(|| {
            let budget = budget.spend().filter(|_| binary.op.is_commutative())?;
            self.reassociate(binary, budget).or_else(|| self.distribute(binary, budget))
        })
    }

    fn with_constant(&mut self, binary: Binary) -> Found {
        const ONES: u128 = u128::MAX;
        binary.commuted().into_iter().find_map(|(x, k)| match binary.op {
            Add | Sub | Or | Xor | Shl | LShr | AShr if self.is(k, 0) => Some((Rule::Identity, x)),
            Mul | UDiv | SDiv if self.is(k, 1) => Some((Rule::Identity, x)),
            And if self.is(k, ONES) => Some((Rule::Identity, x)),
            Mul | And if self.is(k, 0) => Some((Rule::Absorb, k)),
            Or if self.is(k, ONES) => Some((Rule::Absorb, k)),
            Shl | LShr | AShr | UDiv | SDiv | URem | SRem if self.is(x, 0) => {
                Some((Rule::Absorb, x))
            }
            AShr if self.is(x, ONES) => Some((Rule::Absorb, x)),
            URem | SRem if self.is(k, 1) || (binary.op == SRem && self.is(k, ONES)) => {
                self.number(Rule::Absorb, self.ty(x), 0)
            }
            Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor
            | FAdd | FSub | FMul | FDiv | FRem => None,
        })
    }

    fn with_itself(&mut self, binary: Binary) -> Found {
        let ty = self.ty(binary.lhs);
        let is_complement = |(x, not): (Value, Value)| {
            super::super::negated(self.function, not).is_some_and(|inner| self.same(inner, x))
        };
        match binary.op {
            And | Or if self.same(binary.lhs, binary.rhs) => Some((Rule::SameOperands, binary.lhs)),
            UDiv | SDiv if self.same(binary.lhs, binary.rhs) => {
                self.number(Rule::SameOperands, ty, 1)
            }
            Sub | Xor | URem | SRem | LShr | AShr if self.same(binary.lhs, binary.rhs) => {
                self.number(Rule::SameOperands, ty, 0)
            }
            Add | And | Or | Xor if binary.commuted().into_iter().any(is_complement) => {
                self.number(Rule::Complement, ty, if binary.op == And { 0 } else { u128::MAX })
            }
            Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor
            | FAdd | FSub | FMul | FDiv | FRem => None,
        }
    }

    fn add(&self, add: Binary) -> Found {
        add.commuted().into_iter().find_map(|(x, difference)| {
            let sub = self.matching(Sub, difference)?;
            self.same(sub.rhs, x).then_some((Rule::AddOfSub, sub.lhs))
        })
    }

    fn sub(&mut self, sub: Binary, budget: Budget) -> Found {
        if sub.flags.contains(Flags::NUW) && self.is(sub.lhs, 0) {
            return Some((Rule::NegateNuw, sub.lhs));
        }
        self.pointer_difference(sub)
            .or_else(|| Some((Rule::SubCancels, self.cancel(sub.lhs, sub.rhs, budget.spend()?)?)))
    }

    /// `lhs - rhs`, by taking a sum or a difference on either side apart.
    fn cancel(&mut self, lhs: Value, rhs: Value, budget: Budget) -> Option<Value> {
        let terms = |sum: Option<Binary>| sum.into_iter().flat_map(Binary::commuted);
        // (x + y) - z = x + (y - z)
        let of_sum = terms(self.matching(Add, lhs)).find_map(|(x, y)| {
            let partial = self.ask(Sub, y, rhs, budget)?;
            self.ask(Add, x, partial, budget)
        });
        // x - (y + z) = (x - y) - z
        let of_sum = of_sum.or_else(|| {
            terms(self.matching(Add, rhs)).find_map(|(y, z)| {
                let partial = self.ask(Sub, lhs, y, budget)?;
                self.ask(Sub, partial, z, budget)
            })
        });
        // z - (x - y) = (z - x) + y
        let of_difference = of_sum.or_else(|| {
            let inner = self.matching(Sub, rhs)?;
            let partial = self.ask(Sub, lhs, inner.lhs, budget)?;
            self.ask(Add, partial, inner.rhs, budget)
        });
        of_difference.or_else(|| {
            let (x, y) = self
                .cast_from(CastOp::Trunc, lhs)
                .zip(self.cast_from(CastOp::Trunc, rhs))
                .filter(|&(x, y)| self.ty(x) == self.ty(y))?;
            let wide = self.ask(Sub, x, y, budget)?;
            Some(self.operation(self.ty(lhs), &Op::cast(CastOp::Trunc, wide), budget)?.1)
        })
    }

    fn mul(&self, mul: Binary) -> Found {
        mul.commuted().into_iter().find_map(|(quotient, y)| {
            let division =
                self.as_binary(quotient).filter(|division| matches!(division.op, UDiv | SDiv))?;
            (division.flags.contains(Flags::EXACT) && self.same(division.rhs, y))
                .then_some((Rule::MulOfExactDiv, division.lhs))
        })
    }

    fn division(&mut self, division: Binary) -> Found {
        let Binary { op, lhs, rhs, .. } = division;
        let (is_signed, is_quotient) = (matches!(op, SDiv | SRem), matches!(op, UDiv | SDiv));
        let (quotient, remainder, no_wrap) =
            if is_signed { (SDiv, SRem, Flags::NSW) } else { (UDiv, URem, Flags::NUW) };
        let by_divisor =
            |op, value| self.matching(op, value).is_some_and(|inner| self.same(inner.rhs, rhs));
        let factor = self.matching(Mul, lhs).and_then(|product| {
            let (factor, _) = product.commuted().into_iter().find(|&(_, y)| self.same(y, rhs))?;
            let cannot_wrap = product.flags.contains(no_wrap) || by_divisor(quotient, factor);
            (cannot_wrap || self.options.has(Fault::SimplifyDivOfWrappingMul)).then_some(factor)
        });
        let is_remainder = by_divisor(remainder, lhs);
        let is_small = || {
            let (dividend, divisor) = (self.bounds(lhs), self.bounds(rhs));
            if is_signed {
                dividend.greatest_magnitude() < divisor.least_magnitude()
            } else {
                dividend.unsigned.most < divisor.unsigned.least
            }
        };
        let (rule, value) = match factor {
            Some(factor) => (Rule::DivOfMul, is_quotient.then_some(factor)),
            None if is_remainder => (Rule::DivOfRem, (!is_quotient).then_some(lhs)),
            None if is_small() => (Rule::SmallDividend, (!is_quotient).then_some(lhs)),
            None => return None,
        };
        Some((rule, value.unwrap_or_else(|| self.function.bits(self.ty(lhs), 0))))
    }

    fn shift(&self, shift: Binary) -> Found {
        let inner = self.as_binary(shift.lhs).filter(|inner| self.same(inner.rhs, shift.rhs));
        let is_undone = inner.filter(|inner| {
            let lossless = if shift.op == Shl {
                Flags::EXACT
            } else if shift.op == LShr {
                Flags::NUW
            } else {
                Flags::NSW
            };
            matches!((inner.op, shift.op), (LShr | AShr, Shl) | (Shl, LShr | AShr))
                && inner.flags.contains(lossless)
        });
        if let Some(inner) = is_undone {
            return Some((Rule::ShiftUndone, inner.lhs));
        }
        let bounds = (shift.op != Shl).then(|| self.bounds(shift.lhs))?;
        let is_only_sign = shift.op == AShr && bounds.signed.least >= -1 && bounds.signed.most <= 0;
        let allows_only_zero = shift.flags.contains(Flags::EXACT) && bounds.ones & 1 == 1;
        (is_only_sign || allows_only_zero).then_some((Rule::ShiftChangesNothing, shift.lhs))
    }
}
