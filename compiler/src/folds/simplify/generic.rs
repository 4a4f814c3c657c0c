//! Rules that hold for many operators, and work by asking the others.

use foldcheck_ir::{BinaryOp, Op, Scalar, Type, Value};

use super::{Binary, Budget, Found, Rule, Simplifier};
use crate::Fault;

/// `op` with one operand exchanged.
fn with_operand(op: &Op, position: usize, value: Value) -> Op {
    let mut op = op.clone();
    op.operands_mut().nth(position).into_iter().for_each(|operand| *operand = value);
    op
}

impl Simplifier<'_> {
    /// `(a op b) op c` as `a op (b op c)`, for an associative and commutative operator.
    pub(super) fn reassociate(&mut self, outer: Binary, budget: Budget) -> Found {
        for (inner_value, c) in outer.commuted() {
            let Some(inner) = self.matching(outer.op, inner_value) else { continue };
            for (a, b) in inner.commuted() {
                let Some(joined) = self.ask(outer.op, b, c, budget) else { continue };
                let whole = if self.same(joined, b) {
                    Some(inner_value)
                } else {
                    self.ask(outer.op, a, joined, budget)
                };
                if let Some(whole) = whole {
                    return Some((Rule::Reassociate, whole));
                }
            }
        }
        None
    }

    /// `(a inner b) op c` as `(a op c) inner (b op c)`.
    pub(super) fn distribute(&mut self, outer: Binary, budget: Budget) -> Found {
        use BinaryOp::{Add, And, Mul, Or, Xor};
        outer.commuted().into_iter().find_map(|(inner_value, c)| {
            let inner = self.as_binary(inner_value).filter(|inner| {
                matches!((outer.op, inner.op), (Mul, Add) | (And, Or | Xor) | (Or, And))
            })?;
            let halves = (
                self.ask(outer.op, inner.lhs, c, budget)?,
                self.ask(outer.op, inner.rhs, c, budget)?,
            );
            let is_unchanged = inner
                .commuted()
                .iter()
                .any(|&(a, b)| self.same(a, halves.0) && self.same(b, halves.1));
            Some((
                Rule::Distribute,
                if is_unchanged {
                    inner_value
                } else {
                    self.ask(inner.op, halves.0, halves.1, budget)?
                },
            ))
        })
    }

    /// Tries an operation of two operands on each arm of a `select`, or each value of a `phi`.
    pub(super) fn thread(&mut self, ty: Type, op: &Op, budget: Budget) -> Found {
        op.operands().enumerate().find_map(|(position, operand)| {
            let source = self.function.op(operand)?;
            if let Op::Select { .. } = source {
                Some((Rule::ThreadSelect, self.thread_select(ty, op, position, operand, budget)?))
            } else if let Op::Phi { .. } = source {
                Some((Rule::ThreadPhi, self.thread_phi(ty, op, position, operand, budget)?))
            } else {
                None
            }
        })
    }

    fn thread_select(
        &mut self,
        ty: Type,
        op: &Op,
        position: usize,
        select: Value,
        budget: Budget,
    ) -> Option<Value> {
        let &Op::Select { condition, if_true, if_false, .. } = self.function.op(select)? else {
            return None;
        };
        let on_arms = [if_true, if_false].map(|arm| with_operand(op, position, arm));
        let [on_true, on_false] = [(&on_arms[0], true), (&on_arms[1], false)].map(|(op, taken)| {
            match (self.operation(ty, op, budget), self.implied(condition, taken, op)) {
                (_, Some(answer)) => Some(self.function.bits(ty, answer.into())),
                (Some((_, value)), _) if value == condition => {
                    Some(self.function.bits(ty, taken.into()))
                }
                (found, None) => found.map(|(_, value)| value),
            }
        });
        match (on_true, on_false) {
            (Some(a), Some(b)) if self.same(a, b) => Some(a),
            (Some(a), Some(b)) if self.same(a, if_true) && self.same(b, if_false) => Some(select),
            (Some(a), Some(b)) if ty.element() == Scalar::I1 && ty == self.ty(condition) => {
                match (self.is(a, 1), self.is(b, 0)) {
                    (true, true) => Some(condition),
                    _ if self.is(a, 0) && self.is(b, 1) => {
                        super::super::negated(self.function, condition)
                    }
                    _ => None,
                }
            }
            // `(c ? x : x & y) & y`: one arm gives the instruction that the other would be.
            (Some(value), None) => self.is_instruction_for(value, &on_arms[1]).then_some(value),
            (None, Some(value)) => self.is_instruction_for(value, &on_arms[0]).then_some(value),
            _ => None,
        }
    }

    fn is_instruction_for(&self, value: Value, op: &Op) -> bool {
        let (Some(existing), &Op::Binary { op, flags, lhs, rhs }) = (self.as_binary(value), op)
        else {
            return false;
        };
        let promises_no_more =
            flags.contains(existing.flags) || self.options.has(Fault::SimplifyThreadKeepsFlags);
        existing.op == op
            && promises_no_more
            && existing.commuted().iter().any(|&(a, b)| self.same(a, lhs) && self.same(b, rhs))
    }

    fn thread_phi(
        &mut self,
        ty: Type,
        op: &Op,
        position: usize,
        phi: Value,
        budget: Budget,
    ) -> Option<Value> {
        let (Op::Phi { incoming }, block) = (self.function.op(phi)?.clone(), self.home[phi]?)
        else {
            return None;
        };
        // In a loop, the other operand could be of this iteration and the phi's value of the last.
        let is_checked = !self.options.has(Fault::SimplifyPhiNoDominance);
        if is_checked && !self.is_available_at(op.operands().nth(1 - position)?, block) {
            return None;
        }
        let mut common = None;
        for (_, value) in incoming.into_iter().filter(|&(_, value)| value != phi) {
            let (_, result) = self.operation(ty, &with_operand(op, position, value), budget)?;
            let earlier = *common.get_or_insert(result);
            if !self.same(earlier, result) {
                return None;
            }
        }
        common.filter(|&value| !is_checked || self.is_available_at(value, block))
    }
}
