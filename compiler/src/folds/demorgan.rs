//! Gets rid of the `not` of a compare, as InstCombine's review D32725 does.
//!
//! Every rewrite removes a `not`, takes a use from one, or moves one off a compare and onto an `and`
//! or an `or`, from where none moves it back. So the pass reaches a fixed point.

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{BinaryOp, Block, Cfg, Def, Function, Op, Terminator, Value};

use super::{Rule, RuleCounts, negated};
use crate::{Fault, Options, faults};

/// What `demorgan` does with the `not` of a compare that has other uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum DeMorganForm {
    /// `and (not c1), c2` becomes `not (or c1, c2')`, with `c2` inverted in place.
    #[default]
    Sink,
    /// `not c1` becomes a second compare with the inverse predicate.
    Duplicate,
}

pub(super) fn run(function: &mut Function, options: &Options, fired: &mut RuleCounts) {
    if !function.all_ops().any(|(inst, _)| negated(function, inst).is_some()) {
        return;
    }
    let cfg = Cfg::new(function);
    loop {
        let before = fired.total();
        let mut pass = DeMorgan { uses: function.use_counts(), function, options, fired };
        cfg.reverse_postorder().iter().for_each(|&block| pass.block(block));
        if fired.total() == before {
            return;
        }
        function.remove_dead_code();
    }
}

struct DeMorgan<'a> {
    function: &'a mut Function,
    options: &'a Options,
    fired: &'a mut RuleCounts,
    /// Use counts, which may be too high: dead users are only removed after each round.
    uses: SecondaryMap<Value, u32>,
}

impl DeMorgan<'_> {
    fn block(&mut self, block: Block) {
        for inst in std::mem::take(self.function.insts_mut(block)) {
            self.invert_compare(inst)
                .or_else(|| self.swap_arms(inst))
                .or_else(|| self.sink_not(block, inst));
            self.function.insts_mut(block).push(inst);
        }
        if let Terminator::Branch { condition, if_true, if_false } =
            *self.function.terminator(block)
            && let Some(condition) = self.without_not(condition, Rule::SwapTargets)
        {
            *self.function.terminator_mut(block) =
                Terminator::Branch { condition, if_true: if_false, if_false: if_true };
        }
    }

    /// The opposite of a compare.
    fn inverse(&self, compare: Value) -> Option<Op> {
        let mut op = self.function.op(compare)?.clone();
        if let Op::ICmp { predicate, .. } = &mut op {
            *predicate = predicate.inverse();
        } else if let Op::FCmp { predicate, .. } = &mut op {
            *predicate = if self.options.has(Fault::DemorganOrderedInverse) {
                faults::inverse_of_same_orderedness(*predicate)
            } else {
                predicate.inverse()
            };
        } else {
            return None;
        }
        Some(op)
    }

    fn redefine(&mut self, inst: Value, op: Op) {
        op.operands().for_each(|operand| self.uses[operand] += 1);
        self.function.redefine(inst, self.function.ty(inst), Def::Op(op));
    }

    fn invert_compare(&mut self, not: Value) -> Option<()> {
        let compare = negated(self.function, not)?;
        let inverse = self.inverse(compare)?;
        let rule = match (self.uses[compare], self.options.demorgan) {
            (1, _) => Rule::InvertCompare,
            (_, DeMorganForm::Duplicate) => Rule::DuplicateCompare,
            (_, DeMorganForm::Sink) => return None,
        };
        if self.options.has(Fault::DemorganSharedCompare)
            && self.options.demorgan == DeMorganForm::Duplicate
        {
            self.redefine(compare, inverse.clone());
        }
        self.redefine(not, inverse);
        self.fired.count(rule);
        Some(())
    }

    /// What a condition is the `not` of, for one user that will take that instead.
    fn without_not(&mut self, condition: Value, rule: Rule) -> Option<Value> {
        let inner = negated(self.function, condition)?;
        self.uses[inner] += 1;
        self.fired.count(rule);
        Some(inner)
    }

    fn swap_arms(&mut self, select: Value) -> Option<()> {
        let &Op::Select { flags, condition, if_true, if_false } = self.function.op(select)? else {
            return None;
        };
        let condition = self.without_not(condition, Rule::SwapArms)?;
        *self.function.op_mut(select)? =
            Op::Select { flags, condition, if_true: if_false, if_false: if_true };
        Some(())
    }

    /// Adds the dual operation to `block`, and makes `root` its `not`.
    fn sink_not(&mut self, block: Block, root: Value) -> Option<()> {
        let Op::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), lhs, rhs, .. } =
            *self.function.op(root)?
        else {
            return None;
        };
        let dual = if op == BinaryOp::And { BinaryOp::Or } else { BinaryOp::And };
        let (shared, other, inverse) =
            [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(not, other)| {
                let shared =
                    negated(self.function, not).filter(|&shared| self.inverse(shared).is_some())?;
                let may_invert =
                    self.uses[other] == 1 || self.options.has(Fault::DemorganSharedCompare);
                (self.uses[not] == 1 && may_invert).then_some((shared, other, self.inverse(other)?))
            })?;
        let ty = self.function.ty(root);
        self.redefine(other, inverse);
        let (joined, ones) = (
            self.function.push(block, ty, Op::binary(dual, shared, other)),
            self.function.bits(ty, 1),
        );
        self.redefine(root, Op::binary(BinaryOp::Xor, joined, ones));
        self.fired.count(Rule::SinkNot);
        Some(())
    }
}
