//! Queries and edits over a whole function that passes, the generator and the reducer share.

use cranelift_entity::SecondaryMap;

use crate::{Block, Cfg, Function, Op, Value};

impl Function {
    /// Every operand of every instruction and terminator.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        let of_terminators = self.blocks().iter().filter_map(|&b| self.terminator(b).operand());
        self.all_ops().flat_map(|(_, op)| op.operands()).chain(of_terminators)
    }

    /// How often each value is an operand.
    pub fn use_counts(&self) -> SecondaryMap<Value, u32> {
        let mut counts = SecondaryMap::with_capacity(self.values().len());
        for value in self.uses() {
            counts[value] += 1;
        }
        counts
    }

    /// Replaces every operand by what `replacement` answers for it.
    pub fn map_uses(&mut self, mut replacement: impl FnMut(Value) -> Value) {
        for position in 0..self.blocks().len() {
            let block = self.blocks()[position];
            for index in 0..self.insts(block).len() {
                let operands = self.op_mut(self.insts(block)[index]).map(Op::operands_mut);
                for operand in operands.into_iter().flatten() {
                    *operand = replacement(*operand);
                }
            }
            if let Some(operand) = self.terminator_mut(block).operand_mut() {
                *operand = replacement(*operand);
            }
        }
    }

    /// Takes out of their blocks the instructions that `keep` rejects.
    pub fn retain_insts(&mut self, mut keep: impl FnMut(Value) -> bool) {
        for position in 0..self.blocks().len() {
            self.insts_mut(self.blocks()[position]).retain(|&inst| keep(inst));
        }
    }

    /// Removes the instructions on which no side effect and no terminator depends.
    pub fn remove_dead_code(&mut self) {
        let effects = self.all_ops().filter(|(_, op)| op.has_side_effects());
        let mut pending: Vec<Value> = effects.map(|(value, _)| value).collect();
        pending.extend(self.blocks().iter().filter_map(|&b| self.terminator(b).operand()));
        let mut live = SecondaryMap::<Value, bool>::with_capacity(self.values().len());
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut live[value], true) {
                pending.extend(self.op(value).into_iter().flat_map(Op::operands));
            }
        }
        self.retain_insts(|inst| live[inst]);
    }

    /// Removes the blocks that cannot run, and the phi entries of edges that no longer exist.
    pub fn remove_unreachable_blocks(&mut self) {
        let cfg = Cfg::new(self);
        self.blocks_mut().retain(|&block| cfg.is_reachable(block));
        for &block in cfg.reverse_postorder() {
            let predecessors = cfg.predecessors(block);
            self.for_each_phi_mut(block, |incoming| {
                incoming.retain(|(from, _)| cfg.is_reachable(*from) && predecessors.contains(from));
            });
        }
    }

    /// Visits the entries of each phi of a block.
    pub fn for_each_phi_mut(
        &mut self,
        block: Block,
        mut visit: impl FnMut(&mut Vec<(Block, Value)>),
    ) {
        for index in 0..self.insts(block).len() {
            let Some(Op::Phi { incoming }) = self.op_mut(self.insts(block)[index]) else { break };
            visit(incoming);
        }
    }
}
