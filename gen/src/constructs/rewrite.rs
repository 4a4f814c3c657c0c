//! Replaces an excluded instruction by others that compute the same.
//!
//! The replacement is defined wherever the original was, so a guard still guards.

use foldcheck_ir::{
    BinaryOp, CastOp, Def, Function, IntPredicate, Op, Program, Scalar, Type, Value,
};

use super::Exclusions;

/// Gives the last instruction of a replacement, after adding the others.
type Rule = fn(&mut Replacement<'_>, Type, &Op) -> Option<Op>;

/// The first that applies and uses nothing excluded is taken.
const RULES: [Rule; 4] = [
    |r, ty, op| widened(r, ty, op, Scalar::I32),
    |r, ty, op| widened(r, ty, op, Scalar::I16),
    by_identity,
    by_select,
];

impl Exclusions {
    /// Rewrites what it can, and says whether nothing excluded is left.
    pub(crate) fn remove_from(&self, program: &mut Program) -> bool {
        if *self != Self::NONE {
            program.module.functions.values_mut().for_each(|function| self.rewrite(function));
        }
        self.allow(program)
    }

    fn rewrite(&self, function: &mut Function) {
        for block in function.blocks().to_vec() {
            for inst in std::mem::take(function.insts_mut(block)) {
                let added = self.replace(function, inst).unwrap_or_default();
                function.insts_mut(block).extend(added.into_iter().chain([inst]));
            }
        }
    }

    /// Redefines an excluded instruction, and gives those that must go before it.
    fn replace(&self, function: &mut Function, inst: Value) -> Option<Vec<Value>> {
        let ty = function.ty(inst);
        let op = function.op(inst).filter(|op| self.has_op(function, ty, op))?.clone();
        RULES.iter().find_map(|rule| {
            let mut replacement = Replacement { function, exclusions: self, added: Vec::new() };
            let last = rule(&mut replacement, ty, &op)?;
            let added = replacement.added;
            (!self.has_op(function, ty, &last)).then(|| {
                function.redefine(inst, ty, Def::Op(last));
                added
            })
        })
    }
}

struct Replacement<'a> {
    function: &'a mut Function,
    exclusions: &'a Exclusions,
    added: Vec<Value>,
}

impl Replacement<'_> {
    fn add(&mut self, ty: Type, op: Op) -> Option<Value> {
        if self.exclusions.has_op(self.function, ty, &op) {
            return None;
        }
        self.added.push(self.function.create(ty, op));
        self.added.last().copied()
    }

    fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Option<Value> {
        self.add(self.function.ty(lhs), Op::binary(op, lhs, rhs))
    }

    /// `None` unless the value is an integer that is narrower than `wide`.
    fn extend(&mut self, value: Value, wide: Scalar, is_signed: bool) -> Option<Value> {
        let from = self.function.ty(value);
        if !from.is_int() || from.width() >= wide.width() {
            return None;
        }
        let to = from.with_element(wide);
        match self.function.as_bits(value) {
            Some(bits) if is_signed => {
                Some(self.function.bits(to, from.width().signed(bits) as u128))
            }
            Some(bits) => Some(self.function.bits(to, bits)),
            None => {
                self.add(to, Op::cast(if is_signed { CastOp::SExt } else { CastOp::ZExt }, value))
            }
        }
    }
}

/// The same operation on wider integers.
fn widened(r: &mut Replacement<'_>, ty: Type, op: &Op, wide: Scalar) -> Option<Op> {
    let mut both = |lhs, rhs, is_signed| {
        Some((r.extend(lhs, wide, is_signed)?, r.extend(rhs, wide, is_signed)?))
    };
    let wider = if let Op::ICmp { predicate, lhs, rhs, .. } = *op {
        let (lhs, rhs) = both(lhs, rhs, predicate.is_signed())?;
        return Some(Op::icmp(predicate, lhs, rhs));
    } else if let Op::Binary { op, lhs, rhs, .. } = *op {
        let (lhs, rhs) =
            both(lhs, rhs, matches!(op, BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::AShr))?;
        Op::binary(op, lhs, rhs)
    } else if let Op::Select { condition, if_true, if_false, .. } = *op {
        let (if_true, if_false) = both(if_true, if_false, false)?;
        Op::select(condition, if_true, if_false)
    } else {
        return None;
    };
    Some(Op::cast(CastOp::Trunc, r.add(ty.with_element(wide), wider)?))
}

#[expect(clippy::wildcard_enum_match_arm, reason = "what has no rule is drawn again")]
fn by_identity(r: &mut Replacement<'_>, ty: Type, op: &Op) -> Option<Op> {
    use BinaryOp::*;
    Some(match *op {
        Op::FNeg { value, .. } => {
            Op::binary(FSub, r.function.bits(ty, ty.width().sign_bit()), value)
        }
        Op::Binary { op: Add, lhs, rhs, .. } => {
            let zero = r.function.bits(ty, 0);
            Op::binary(Sub, lhs, r.binary(Sub, zero, rhs)?)
        }
        Op::Binary { op: Sub, lhs, rhs, .. } => {
            let ones = r.function.bits(ty, u128::MAX);
            Op::binary(Add, lhs, r.binary(Mul, rhs, ones)?)
        }
        Op::Binary { op: And, lhs, rhs, .. } => {
            Op::binary(Xor, r.binary(Or, lhs, rhs)?, r.binary(Xor, lhs, rhs)?)
        }
        Op::Binary { op: Or, lhs, rhs, .. } => {
            Op::binary(Xor, r.binary(And, lhs, rhs)?, r.binary(Xor, lhs, rhs)?)
        }
        Op::Binary { op: Xor, lhs, rhs, .. } => {
            Op::binary(Sub, r.binary(Or, lhs, rhs)?, r.binary(And, lhs, rhs)?)
        }
        Op::Cast { op: CastOp::ZExt, value, .. } => {
            let mask = r.function.bits(ty, r.function.ty(value).width().mask());
            Op::binary(And, r.add(ty, Op::cast(CastOp::SExt, value))?, mask)
        }
        Op::Cast { op: CastOp::SExt, value, .. } => {
            let sign = r.function.bits(ty, r.function.ty(value).width().sign_bit());
            let extended = r.add(ty, Op::cast(CastOp::ZExt, value))?;
            Op::binary(Sub, r.binary(Xor, extended, sign)?, sign)
        }
        Op::Cast { op: CastOp::Trunc, value, .. } if ty.element() == Scalar::I1 => {
            let [zero, one] = [0, 1].map(|bits| r.function.bits(r.function.ty(value), bits));
            Op::icmp(IntPredicate::Ne, r.binary(And, value, one)?, zero)
        }
        _ => return None,
    })
}

/// An extension of `i1`.
fn by_select(r: &mut Replacement<'_>, ty: Type, op: &Op) -> Option<Op> {
    if let Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), value, .. } = *op
        && r.function.ty(value).element() == Scalar::I1
    {
        let if_true = r.function.bits(ty, if op == CastOp::ZExt { 1 } else { u128::MAX });
        return Some(Op::select(value, if_true, r.function.bits(ty, 0)));
    }
    None
}
