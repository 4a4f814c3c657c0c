//! `phi`, casts, lanes and intrinsics.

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

    pub(super) fn cast(&self, op: CastOp, value: Value, to: Type) -> Option<Value> {
        // A pointer `bitcast` is left for `elide-casts`.
        if self.ty(value) == to {
            return (to != Type::PTR).then_some(value);
        }
        let &Op::Cast { op: inner, value: source, .. } = self.function.op(value)? else {
            return None;
        };
        let is_undone = matches!(
            (inner, op),
            (CastOp::ZExt | CastOp::SExt, CastOp::Trunc)
                | (CastOp::FpExt, CastOp::FpTrunc)
                | (CastOp::Bitcast, CastOp::Bitcast)
        ) || ((inner, op) == (CastOp::IntToPtr, CastOp::PtrToInt)
            && to.width().bits() <= 32);
        (is_undone && self.ty(source) == to).then_some(source)
    }

    /// The value that a short chain of insertions has put at `wanted`.
    pub(super) fn inserted(&self, mut whole: Value, wanted: u128) -> Found {
        for _ in 0..8 {
            let op = self.function.op(whole)?;
            let (rest, element, index) = if let Op::InsertValue { aggregate, element, index } = *op
            {
                (aggregate, element, index.into())
            } else if let Op::InsertElement { vector, element, index } = *op {
                (vector, element, self.function.as_bits(index)?)
            } else {
                return None;
            };
            if index == wanted {
                return Some((Rule::ExtractInserted, element));
            }
            whole = rest;
        }
        None
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Found {
        use Intrinsic::*;
        let first_of_same = |value| {
            let Op::Intrinsic { intrinsic: inner, args } = self.function.op(value)? else {
                return None;
            };
            (*inner == intrinsic).then(|| args[0])
        };
        let is_whole_turn = |amount| {
            self.function
                .as_bits(amount)
                .is_some_and(|bits| bits % u128::from(self.ty(amount).width().bits()) == 0)
        };
        let x = args[0];
        match intrinsic {
            Abs | Fabs => first_of_same(x).map(|_| (Rule::Idempotent, x)),
            Bswap | Bitreverse => Some((Rule::Involution, first_of_same(x)?)),
            SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat => {
                self.is(args[1], 0).then_some((Rule::IntrinsicIdentity, x))
            }
            Fshl => is_whole_turn(args[2]).then_some((Rule::IntrinsicIdentity, x)),
            Fshr => is_whole_turn(args[2]).then_some((Rule::IntrinsicIdentity, args[1])),
            SMin | SMax | UMin | UMax => {
                let (predicate, y) = (extreme_predicate(intrinsic)?, args[1]);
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
            SAddOverflow | UAddOverflow | SSubOverflow | USubOverflow | SMulOverflow
            | UMulOverflow | FpToSiSat | FpToUiSat | Ctlz | Cttz | Ctpop | Copysign | ReduceAdd
            | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMin | ReduceSMax
            | ReduceUMin | ReduceUMax | FMulAdd | Fma | Sqrt | Floor | Ceil | Trunc | Round
            | RoundEven | Rint | NearbyInt | MinNum | MaxNum | Minimum | Maximum | MinimumNum
            | MaximumNum | LRound | LlRound | LRint | LlRint | IsFpClass | ReduceFAdd
            | ReduceFMul | ReduceFMin | ReduceFMax | ReduceFMinimum | ReduceFMaximum
            | SMulFixSat | UMulFixSat | SMulFix | UMulFix | ActiveLaneMask | PtrMask => None,
        }
    }
}
