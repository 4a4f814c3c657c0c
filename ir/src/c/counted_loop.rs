//! Loops whose heading can do their counting: `for`, or else `do` and `while`.

use super::Printed;
use super::body::Body;
use super::expr::{Expr, Rank};
use super::flow::Flow;
use super::statement::Statement;
use crate::{BinaryOp, Block, Flags, IntPredicate, Op, Terminator, Value};

/// A loop whose one latch adds a constant to a phi, and goes on while that compares so with a bound.
pub(super) struct CountedLoop {
    pub(super) header: Block,
    pub(super) latch: Block,
    pub(super) exit: Block,
    pub(super) counter: Value,
    step: Value,
    flags: Flags,
    predicate: IntPredicate,
    bound: Value,
    /// The addition and the compare.
    parts: [Value; 2],
    /// Whether the compare also holds before the first trip.
    holds_at_first: bool,
}

impl CountedLoop {
    pub(super) fn find(flow: &Flow<'_>, body: &Body<'_, '_>, header: Block) -> Option<Self> {
        let (function, blocks) = (flow.function, &flow.loops[&header]);
        let [first, second] = *flow.cfg.predecessors(header) else { return None };
        let (entry, latch) =
            if blocks.contains(&first) { (second, first) } else { (first, second) };
        let Terminator::Branch { condition, if_true, if_false: exit } = *function.terminator(latch)
        else {
            return None;
        };
        let Op::ICmp { predicate, lhs: next, rhs: bound, .. } = *function.op(condition)? else {
            return None;
        };
        let Op::Binary { op: BinaryOp::Add, flags, lhs: counter, rhs: step } =
            *function.op(next)?
        else {
            return None;
        };
        let Op::Phi { incoming } = function.op(counter)? else { return None };
        let start = incoming.iter().find(|it| it.0 == entry)?.1;
        let is_inside = |value| blocks.iter().any(|&block| function.insts(block).contains(&value));
        let is_innermost =
            flow.loops.values().all(|other| !other.contains(&latch) || other.len() >= blocks.len());
        let is_counted = if_true == header
            && !blocks.contains(&entry)
            && !blocks.contains(&exit)
            && !flow.cfg.dominates(exit, header)
            && is_innermost
            && function.insts(header).contains(&counter)
            && incoming.contains(&(latch, next))
            && (body.uses[next], body.uses[condition]) == (2, 1)
            && function.ty(counter).width().bits() >= 8
            && function.as_bits(step).is_some()
            && !is_inside(bound);
        // The phis take their next values before the test, so nothing after the loop may want the old.
        let is_phi = |value| {
            matches!(function.op(value), Some(Op::Phi { .. }))
                && function.insts(header).contains(&value)
        };
        let wants_old_phi = |&block: &Block| {
            let in_ops = function.ops(block).any(|(_, op)| {
                let Op::Phi { incoming } = op else { return op.operands().any(is_phi) };
                incoming.iter().any(|&(from, value)| is_phi(value) && !blocks.contains(&from))
            });
            in_ops || function.terminator(block).operand().is_some_and(is_phi)
        };
        if !is_counted
            || function.blocks().iter().filter(|it| !blocks.contains(it)).any(wants_old_phi)
        {
            return None;
        }
        let holds_at_first = match (function.as_bits(start), function.as_bits(bound)) {
            (Some(start), Some(bound)) => {
                predicate.holds(function.ty(counter).width(), start, bound)
            }
            (Some(0), None) => is_guarded(flow, entry, header, bound, predicate),
            _ => false,
        };
        Some(Self {
            header,
            latch,
            exit,
            counter,
            step,
            flags,
            predicate,
            bound,
            parts: [next, condition],
            holds_at_first,
        })
    }

    pub(super) fn absorb(&self, body: &mut Body<'_, '_>) {
        self.parts.into_iter().for_each(|part| body.is_absorbed[part] = true);
    }

    pub(super) fn statement(
        &self,
        body: &mut Body<'_, '_>,
        inside: Vec<Statement>,
    ) -> Printed<Statement> {
        let (counter, step, bound) =
            (body.operand(self.counter)?, body.operand(self.step)?, body.operand(self.bound)?);
        let next = body.binary(BinaryOp::Add, self.flags, counter.clone(), step)?;
        let advance = body.assignment(&counter, &next);
        if self.holds_at_first {
            let test = body.icmp(self.predicate, counter, bound)?;
            return Ok(Statement::For(format!("; {test}; {advance}"), inside));
        }
        let advanced =
            advance.strip_suffix("++").map_or(format!("({advance})"), |name| format!("++{name}"));
        let test =
            body.icmp(self.predicate, Expr::new(advanced, Rank::Unary, counter.ty, &[]), bound)?;
        Ok(Statement::DoWhile(inside, test.to_string()))
    }
}

/// Whether the branch into a loop shows that 0 compares so with the bound.
fn is_guarded(
    flow: &Flow<'_>,
    entry: Block,
    header: Block,
    bound: Value,
    predicate: IntPredicate,
) -> bool {
    use IntPredicate::{Ne, Sgt, Slt, Ult};
    let Terminator::Branch { condition, if_true, if_false } = *flow.function.terminator(entry)
    else {
        return false;
    };
    let Some(&Op::ICmp { predicate: guard, lhs, rhs, .. }) = flow.function.op(condition) else {
        return false;
    };
    (if_true, lhs, flow.function.as_bits(rhs)) == (header, bound, Some(0))
        && if_false != header
        && matches!((guard, predicate), (Sgt, Slt | Ult | Ne) | (Ne, Ult | Ne))
}
