//! Terminators, and the short-circuit evaluation of a folded tree that feeds a branch.
//!
//! The labels inside a tree are real blocks, so the allocator sees all control flow. A successor
//! with parameters is reached through one *edge block* that fills them, whichever of the many exits
//! of a tree or a switch leads there.

use foldcheck_ir::{Block, IntPredicate};
use smallvec::{SmallVec, smallvec};

use super::boolean::Logic;
use super::{Selector, constant_words};
use crate::arm::mir::{Exit, Label, When};
use crate::lir::{BlockData, Sign, Terminator, Ty, Value};
use crate::{Fault, faults};

#[derive(Clone, Copy)]
pub(super) struct Targets {
    if_true: Label,
    if_false: Label,
}

/// A part of a tree that is still to be turned into branches.
#[derive(Clone, Copy)]
struct Subtree {
    value: Value,
    /// The block to start, for a right operand. A left one goes on in the current block.
    label: Option<Label>,
    targets: Targets,
    /// The exits of the nearest `or` and the nearest `and` around it. Only faults go there.
    inherited: Targets,
}

impl Selector<'_> {
    pub(super) fn terminator(&mut self, data: &BlockData) {
        let edges = || data.passes.chunk_by(|a, b| a.0 == b.0);
        if let Terminator::Jump(target) = data.terminator {
            return self.jump(target, &data.passes);
        }
        for edge in edges() {
            self.edge_blocks[edge[0].0] = Some(self.label());
        }
        match data.terminator {
            Terminator::Branch { condition, if_true, if_false } => {
                let (if_true, if_false) = (self.label_for(if_true), self.label_for(if_false));
                let targets = Targets { if_true, if_false };
                if self.options.has(Fault::BoolReloadAfterStore) {
                    self.short_circuit_reloading(data, condition, targets);
                } else {
                    self.short_circuit(condition, targets);
                }
                if self.options.has(Fault::BoolEarlyExitSkipsPhis) {
                    self.bypass_edge_blocks(data);
                }
            }
            Terminator::Switch { value, default, ref cases } => self.switch(value, default, cases),
            Terminator::Return(ref results) => self.ret(results),
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        for edge in edges() {
            let target = edge[0].0;
            self.start(self.label_for(target));
            self.edge_blocks[target] = None;
            self.jump(target, edge);
        }
    }

    fn label_for(&self, target: Block) -> Label {
        self.edge_blocks[target].unwrap_or(self.labels[target])
    }

    fn jump(&mut self, target: Block, passes: &[(Block, Value)]) {
        let args = passes.iter().flat_map(|&(_, value)| self.registers_of(value)).collect();
        self.block().args = args;
        self.finish(Exit::Jump(self.labels[target]));
    }

    fn branch(&mut self, when: When, if_true: Label, if_false: Label) {
        self.finish(match when {
            When::Always => Exit::Jump(if_true),
            When::Never => Exit::Jump(if_false),
            When::If(_) | When::Either(..) => Exit::Branch { when, if_true, if_false },
        });
    }

    /// Branches on a condition without computing any folded `and` or `or` in it. A tree may be as
    /// deep as its block is long, so this keeps its own stack.
    pub(super) fn short_circuit(&mut self, value: Value, targets: Targets) {
        let root = Subtree { value, label: None, targets, inherited: targets };
        let mut pending: SmallVec<[Subtree; 8]> = smallvec![root];
        while let Some(tree) = pending.pop() {
            if let Some(label) = tree.label {
                self.start(label);
            }
            let Targets { if_true, if_false } = tree.targets;
            if let Some((logic, lhs, rhs)) = self.as_folded_logic(tree.value) {
                pending.extend(self.operands(tree, logic, lhs, rhs));
            } else if pending.last().is_some_and(|next| next.label == Some(if_true)) {
                // The next leaf follows when this one is true, so leave when it is false.
                let when = if self.options.has(Fault::SubzeroFcmpInvert) {
                    faults::negate_each_condition(self.condition(tree.value, true))
                } else {
                    self.condition(tree.value, false)
                };
                self.branch(when, if_false, if_true);
            } else {
                let when = self.condition(tree.value, true);
                self.branch(when, if_true, if_false);
            }
        }
    }

    /// The right and the left operand of a tree. The left one either decides it, or goes on to a
    /// label that is this operator's own.
    fn operands(&mut self, tree: Subtree, logic: Logic, lhs: Value, rhs: Value) -> [Subtree; 2] {
        let (right_side, is_right_operand) = (self.label(), tree.label.is_some());
        let (mut left, mut inherited) = (tree.targets, tree.inherited);
        match logic {
            Logic::And => {
                if is_right_operand && self.options.has(Fault::SubzeroNestedAnd) {
                    left.if_false = inherited.if_false;
                }
                (left.if_true, inherited.if_false) = (right_side, left.if_false);
            }
            Logic::Or => {
                if is_right_operand && self.options.has(Fault::SubzeroNestedOr) {
                    left.if_true = inherited.if_true;
                }
                (left.if_false, inherited.if_true) = (right_side, left.if_true);
            }
        }
        [
            Subtree { value: rhs, label: Some(right_side), targets: tree.targets, inherited },
            Subtree { value: lhs, label: None, targets: left, inherited },
        ]
    }

    /// A chain of compares.
    fn switch(&mut self, value: Value, default: Block, cases: &[(u128, Block)]) {
        let (mut ty, mut words) = (self.function.ty(value), self.words(value));
        if self.options.has(Fault::BackendSwitchUpperBits) && ty.bits() < 32 {
            ty = Ty::I32;
        }
        if ty.bits() < 32 {
            (ty, words) = (Ty::I32, self.extend(Sign::Unsigned, ty.bits(), Ty::I32, words));
        }
        for &(case, target) in cases {
            let when = self.compare(IntPredicate::Eq, ty, words, constant_words(case));
            let next = self.label();
            self.branch(when, self.label_for(target), next);
            self.start(next);
        }
        self.finish(Exit::Jump(self.label_for(default)));
    }
}
