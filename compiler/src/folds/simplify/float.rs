//! Floating-point arithmetic and `fcmp`. The sign of zero always counts; a NaN may stay as it is.

use foldcheck_ir::BinaryOp::{FAdd, FDiv, FMul, FSub};
use foldcheck_ir::{CastOp, Flags, FloatPredicate, Intrinsic, Op, Scalar, Value};

use super::{Binary, Found, Rule, Simplifier};
use crate::Fault;

pub(super) fn quiet_nan(scalar: Scalar) -> u128 {
    let infinity = scalar.float_bits(f64::INFINITY);
    infinity | infinity >> 1
}

impl Simplifier<'_> {
    fn float(&self, value: Value) -> Option<f64> {
        self.ty(value).element().float_value(self.function.as_bits(value)?)
    }

    /// Tells 0.0 from -0.0.
    fn is_float(&self, value: Value, number: f64) -> bool {
        self.is(value, self.ty(value).element().float_bits(number))
    }

    /// The `x` of `fneg x`.
    pub(super) fn float_negated(&self, value: Value) -> Option<Value> {
        let Op::FNeg { value, .. } = *self.function.op(value)? else { return None };
        Some(value)
    }

    pub(super) fn float_arithmetic(&mut self, binary: Binary) -> Found {
        let Binary { op, flags, lhs, rhs } = binary;
        let ty = self.ty(lhs);
        if [lhs, rhs].into_iter().any(|operand| self.float(operand).is_some_and(f64::is_nan)) {
            return self.number(Rule::FloatNan, ty, quiet_nan(ty.element()));
        }
        let identity = [(FAdd, -0.0), (FSub, 0.0), (FMul, 1.0), (FDiv, 1.0)]
            .into_iter()
            .find_map(|(of, identity)| (of == op).then_some(identity))?;
        if let Some((x, _)) =
            binary.commuted().into_iter().find(|&(_, k)| self.is_float(k, identity))
        {
            return Some((Rule::FloatIdentity, x));
        }
        if matches!(op, FSub | FDiv) && flags.contains(Flags::NNAN) && self.same(lhs, rhs) {
            return self.number(
                Rule::FloatSameOperands,
                ty,
                ty.element().float_bits(if op == FSub { 0.0 } else { 1.0 }),
            );
        }
        let negates = self.is_float(lhs, -0.0)
            || (self.is_float(lhs, 0.0) && self.options.has(Fault::SimplifyPositiveZeroNegation));
        let inner = self.float_negated(rhs).or_else(|| {
            Some(self.matching(FSub, rhs).filter(|sub| self.is_float(sub.lhs, -0.0))?.rhs)
        });
        Some((Rule::DoubleNegation, inner.filter(|_| op == FSub && negates)?))
    }

    /// Whether a value is a NaN or else at least -0.0.
    fn is_never_below_zero(&self, value: Value, depth: u8) -> bool {
        let inner = |operand| depth > 0 && self.is_never_below_zero(operand, depth - 1);
        let Some(op) = self.function.op(value) else {
            return self.float(value).is_some_and(|number| number >= 0.0);
        };
        if let Op::Cast { op: CastOp::FpExt | CastOp::FpTrunc, value, .. } = *op {
            inner(value)
        } else if let Op::Binary { op: op @ (FAdd | FMul), lhs, rhs, .. } = *op {
            (op == FMul && lhs == rhs) || (inner(lhs) && inner(rhs))
        } else if let Op::Select { if_true, if_false, .. } = *op {
            inner(if_true) && inner(if_false)
        } else {
            matches!(
                op,
                Op::Intrinsic { intrinsic: Intrinsic::Fabs, .. }
                    | Op::Cast { op: CastOp::UiToFp, .. }
            )
        }
    }

    fn is_never_nan(&self, value: Value) -> bool {
        self.float(value).is_some_and(|number| !number.is_nan())
            || self.function.op(value).is_some_and(|op| {
                op.flags().contains(Flags::NNAN)
                    || matches!(op, Op::Cast { op: CastOp::UiToFp | CastOp::SiToFp, .. })
            })
    }

    pub(super) fn fcmp(
        &mut self,
        predicate: FloatPredicate,
        flags: Flags,
        lhs: Value,
        rhs: Value,
    ) -> Found {
        let ty = self.ty(lhs).with_element(Scalar::I1);
        if let FloatPredicate::False | FloatPredicate::True = predicate {
            return self.number(
                Rule::FcmpConstantPredicate,
                ty,
                (predicate == FloatPredicate::True).into(),
            );
        }
        let (predicate, lhs, rhs) = if self.float(lhs).is_some() {
            (predicate.swapped(), rhs, lhs)
        } else {
            (predicate, lhs, rhs)
        };
        // Numbers that stand for `lhs` in every order that it can have to `bound`.
        let (bound, is_itself) = (self.float(rhs), self.same(lhs, rhs));
        let least = if self.is_never_below_zero(lhs, 3) { 0.0 } else { f64::NEG_INFINITY };
        let (samples, bound) = match bound {
            Some(bound) => ([least, bound.max(least), f64::INFINITY], bound),
            None if is_itself => ([0.0; 3], 0.0),
            None => ([-1.0, 0.0, 1.0], 0.0),
        };
        let may_be_nan =
            !(flags.contains(Flags::NNAN) || (self.is_never_nan(lhs) && self.is_never_nan(rhs)));
        let mut answers = samples
            .into_iter()
            .chain(may_be_nan.then_some(f64::NAN))
            .map(|sample| predicate.holds(sample, bound));
        let answer = answers.next().filter(|&first| answers.all(|answer| answer == first))?;
        self.number(Rule::FcmpDecided, ty, answer.into())
    }
}
