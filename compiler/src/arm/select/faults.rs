//! The wrong code of the [`Fault`](crate::Fault)s that need the selector's state.

use foldcheck_ir::{FloatPredicate, IntPredicate};
use regalloc2::{RegClass, VReg};

use super::branch::Targets;
use super::{Inst, Operand, Selector, Word, Words};
use crate::arm::inst::{Cond, MoveOp, Shift};
use crate::arm::mir::{Exit, Label, When};
use crate::lir::{BlockData, Op, Ty, Value};

/// `bool-select-high-half`: the conditions of `ueq`, without the one for a NaN.
pub(super) fn without_unordered(when: When) -> When {
    if when == When::Either(Cond::Eq, Cond::Vs) { When::If(Cond::Eq) } else { when }
}

impl Selector<'_> {
    /// `bool-reload-after-store`: branches as if loads had moved along with their compares.
    pub(super) fn short_circuit_reloading(
        &mut self,
        data: &BlockData,
        condition: Value,
        targets: Targets,
    ) {
        let (mut pending, mut first_homes) = (vec![condition], Vec::new());
        while let Some(value) = pending.pop() {
            if !self.folded.contains(value) {
                continue;
            }
            let op = self.function.op(value);
            if let Op::Int(_, lhs, rhs) = *op {
                pending.extend([lhs, rhs]);
            } else if let Op::ICmp(_, lhs, rhs) | Op::FCmp(_, lhs, rhs) = *op {
                for operand in [lhs, rhs] {
                    if let Op::Load { volatile: false, .. } = self.function.op(operand)
                        && self.store_follows_compare(data, operand, value)
                    {
                        first_homes.push((operand, self.homes[operand]));
                        self.inst(operand);
                    }
                }
            }
        }
        self.short_circuit(condition, targets);
        // The other users of a load keep what it first read.
        for (load, home) in first_homes.into_iter().rev() {
            self.homes[load] = home;
        }
    }

    /// Whether the block has the load, the compare and a store in that order, and writes nothing
    /// between the first two.
    fn store_follows_compare(&self, data: &BlockData, load: Value, compare: Value) -> bool {
        let mut rest = data.insts.iter().copied().skip_while(|&inst| inst != load);
        let writes = |inst| matches!(self.function.op(inst), Op::Store { .. } | Op::Call(_));
        rest.find(|&inst| inst == compare || writes(inst)) == Some(compare)
            && rest.any(|inst| matches!(self.function.op(inst), Op::Store { .. }))
    }

    /// `bool-olt-uses-lt`: LT is the condition of `ult`.
    pub(super) fn olt_by_lt(&mut self, lhs: Value, rhs: Value, outcome: bool) -> When {
        let predicate = FloatPredicate::Ult;
        self.fcmp(if outcome { predicate } else { predicate.inverse() }, lhs, rhs)
    }

    /// `bool-sgt-unswapped`: uses Z, which after `sbcs` depends only on the high words.
    pub(super) fn sgt_by_gt(&mut self, lhs: Value, rhs: Value, outcome: bool) -> When {
        let (lhs, rhs) = (self.words(lhs), self.words(rhs));
        self.compare(IntPredicate::Slt, Ty::I64, lhs, rhs);
        When::If(if outcome { Cond::Gt } else { Cond::Le })
    }

    /// `bool-trunc-whole-register`: compares with zero instead of testing bit 0.
    pub(super) fn test_whole_word(&mut self, source: Value, outcome: bool) -> When {
        let predicate = if outcome { IntPredicate::Ne } else { IntPredicate::Eq };
        let words = self.words(source);
        self.compare(predicate, Ty::I32, words, Word::ZERO.alone())
    }

    /// `bool-early-exit-skips-phis`: leads all leaves but the last of the branch that was just
    /// selected past the edge blocks.
    pub(super) fn bypass_edge_blocks(&mut self, data: &BlockData) {
        let first = self.labels[data.block];
        let Some(start) = self.code.order.iter().rposition(|&label| label == first) else { return };
        for position in start..self.code.order.len() - 1 {
            let leaf = self.code.order[position];
            let mut exit = self.code.blocks[leaf].exit;
            for target in exit.targets_mut() {
                let edge =
                    data.passes.iter().find(|pass| self.edge_blocks[pass.0] == Some(*target));
                if let Some(&(block, _)) = edge {
                    *target = self.zeroing_edge_block(self.labels[block]);
                }
            }
            self.code.blocks[leaf].exit = exit;
        }
    }

    /// The allocator wants a value for each parameter, so zero stands for a stale register.
    fn zeroing_edge_block(&mut self, target: Label) -> Label {
        let label = self.label();
        self.start(label);
        for param in self.code.blocks[target].params.clone() {
            let arg = self.zero_like(param);
            self.block().args.push(arg);
        }
        self.finish(Exit::Jump(target));
        label
    }

    fn zero_like(&mut self, reg: VReg) -> VReg {
        let zero = self.reg(Word::ZERO);
        if reg.class() == RegClass::Int {
            return zero;
        }
        self.make_float(|dst| Inst::CoreToDouble { dst, low: zero, high: zero })
    }

    /// `backend-shift-by-zero`: puts the 0 into the instruction for each word.
    pub(super) fn shift_by_encoded_zero(
        &mut self,
        shift: Shift,
        ty: Ty,
        mut words: Words,
    ) -> Words {
        for word in &mut words[..ty.words()] {
            let src = Operand::Shifted(self.reg(*word), shift, 0);
            *word = self.make_word(|dst| Inst::Move { op: MoveOp::Mov, dst, src });
        }
        words
    }

    /// `backend-shared-zero`: the function's first constant that has the same value as this one.
    pub(super) fn first_equal_constant(&self, ty: Ty, bits: u128) -> u128 {
        let is_zero = |bits: u128| bits & !(1 << (ty.bits() - 1)) == 0;
        if !is_zero(bits) {
            return bits;
        }
        let of_type = self.function.values.keys().filter(|&value| self.function.ty(value) == ty);
        let mut constants = of_type.filter_map(|value| self.function.as_constant(value));
        constants.find(|&other| is_zero(other)).unwrap_or(bits)
    }
}
