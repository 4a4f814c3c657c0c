//! `phi`, `getelementptr`, casts, `freeze`, lanes and intrinsics.

use foldcheck_ir::{Block, CastOp, Intrinsic, Op, Type, Value};

use super::order::extreme_predicate;
use super::{BUDGET, Found, Rule, Simplifier};

impl Simplifier<'_> {
    pub(super) fn phi(&self, phi: Value, incoming: &[(Block, Value)]) -> Found {
        let mut values = incoming
            .iter()
            .map(|&(_, value)| value)
            .filter(|&value| value != phi && !self.is_poison(value));
        let first = values.next().filter(|&first| values.all(|value| self.same(value, first)))?;
        self.is_available_at(first, self.home[phi]?).then_some((Rule::PhiSame, first))
    }

    pub(super) fn other(&mut self, ty: Type, op: &Op) -> Found {
        match *op {
            Op::Gep { base, .. } => {
                (self.constant_distance(op)? == 0).then_some((Rule::GepZero, base))
            }
            Op::Cast { op, value, .. } => Some((Rule::CastUndone, self.cast(op, value, ty)?)),
            Op::Freeze { value } => {
                matches!(self.function.op(value)?, Op::Freeze { .. } | Op::Alloca { .. })
                    .then_some((Rule::FreezeDefined, value))
            }
            Op::ExtractValue { aggregate, index } => self.inserted(aggregate, index.into()),
            Op::ExtractElement { vector, index } => {
                self.inserted(vector, self.function.as_bits(index)?)
            }
            Op::Intrinsic { intrinsic, ref args } => self.intrinsic(intrinsic, args),
            _ => None,
        }
    }

    fn cast(&self, op: CastOp, value: Value, to: Type) -> Option<Value> {
        // A pointer `bitcast` is left for `elide-casts`.
        if self.ty(value) == to {
            return (to != Type::PTR).then_some(value);
        }
        let &Op::Cast { op: inner, value: source, .. } = self.function.op(value)? else {
            return None;
        };
        let is_undone = match (inner, op) {
            (CastOp::ZExt | CastOp::SExt, CastOp::Trunc)
            | (CastOp::FpExt, CastOp::FpTrunc)
            | (CastOp::Bitcast, CastOp::Bitcast) => true,
            (CastOp::IntToPtr, CastOp::PtrToInt) => to.width().bits() <= 32,
            _ => false,
        };
        (is_undone && self.ty(source) == to).then_some(source)
    }

    /// The value that a short chain of insertions has put at `wanted`.
    fn inserted(&self, mut whole: Value, wanted: u64) -> Found {
        for _ in 0..8 {
            let (rest, element, index) = match *self.function.op(whole)? {
                Op::InsertValue { aggregate, element, index } => (aggregate, element, index.into()),
                Op::InsertElement { vector, element, index } => {
                    (vector, element, self.function.as_bits(index)?)
                }
                _ => return None,
            };
            if index == wanted {
                return Some((Rule::ExtractInserted, element));
            }
            whole = rest;
        }
        None
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Found {
        use Intrinsic::*;
        let first_of_same = |value| match self.function.op(value)? {
            Op::Intrinsic { intrinsic: inner, args } if *inner == intrinsic => Some(args[0]),
            _ => None,
        };
        let is_whole_turn = |amount| {
            self.function
                .as_bits(amount)
                .is_some_and(|bits| bits % u64::from(self.ty(amount).width().bits()) == 0)
        };
        match (intrinsic, args) {
            (Abs | Fabs, &[x, ..]) => first_of_same(x).map(|_| (Rule::Idempotent, x)),
            (Bswap | Bitreverse, &[x]) => Some((Rule::Involution, first_of_same(x)?)),
            (SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat, &[x, y])
                if self.is(y, 0) =>
            {
                Some((Rule::IntrinsicIdentity, x))
            }
            (Fshl, &[x, _, amount]) | (Fshr, &[_, x, amount]) if is_whole_turn(amount) => {
                Some((Rule::IntrinsicIdentity, x))
            }
            (_, &[x, y]) => {
                let predicate = extreme_predicate(intrinsic)?;
                [(x, y), (y, x)].into_iter().find_map(|(x, y)| {
                    let rule = if self.extreme(x).is_some() {
                        Rule::Idempotent
                    } else {
                        Rule::IntrinsicIdentity
                    };
                    let (_, is_chosen) = self.icmp(predicate, x, y, BUDGET)?;
                    self.is(is_chosen, 1).then_some((rule, x))
                })
            }
            _ => None,
        }
    }
}
