//! `bool-fold`: decides which booleans never get a register.
//!
//! A *producer* folds when its only use is a *consumer* in the same block. It then emits nothing
//! where it stands, and instruction selection expands it at the consumer: see
//! `arm::select::boolean` and `arm::select::branch`. Producers read nothing but SSA values, so
//! they move across stores and calls freely.

use cranelift_entity::{EntitySet, SecondaryMap};
use foldcheck_ir::Block;

use crate::lir::{Argument, Function, IntOp, Op, Terminator, Ty, Value};

/// The producers that fold. The default is none.
#[derive(Debug, Default)]
pub(crate) struct Folded(EntitySet<Value>);

#[derive(Clone, Copy, Default, PartialEq)]
enum Uses {
    #[default]
    None,
    OneConsumerIn(Block),
    Other,
}

impl Folded {
    pub(crate) fn find(function: &Function) -> Self {
        let uses = classify_uses(function);
        let mut folded = EntitySet::with_capacity(function.values.len());
        for data in &function.blocks {
            for &inst in &data.insts {
                if uses[inst] == Uses::OneConsumerIn(data.block) && is_producer(function, inst) {
                    folded.insert(inst);
                }
            }
        }
        Self(folded)
    }

    pub(crate) fn contains(&self, value: Value) -> bool {
        self.0.contains(value)
    }
}

fn is_producer(function: &Function, inst: Value) -> bool {
    function.ty(inst) == Ty::I1
        && matches!(
            function.op(inst),
            Op::ICmp(..) | Op::FCmp(..) | Op::Trunc(_) | Op::Int(IntOp::And | IntOp::Or, ..)
        )
}

fn is_consumer(op: &Op) -> bool {
    matches!(op, Op::Select { .. } | Op::Extend { .. } | Op::Int(IntOp::And | IntOp::Or, ..))
}

fn classify_uses(function: &Function) -> SecondaryMap<Value, Uses> {
    let mut uses = SecondaryMap::with_capacity(function.values.len());
    for data in &function.blocks {
        let mut record = |value: Value, by_consumer: bool| {
            let only = by_consumer && uses[value] == Uses::None;
            uses[value] = if only { Uses::OneConsumerIn(data.block) } else { Uses::Other };
        };
        for op in data.insts.iter().map(|&inst| function.op(inst)) {
            op.for_each_operand(|value| record(value, is_consumer(op)));
        }
        match &data.terminator {
            Terminator::Branch { condition, .. } => record(*condition, true),
            Terminator::Switch { value, .. } => record(*value, false),
            Terminator::Return(results) => {
                results.iter().flat_map(Argument::values).for_each(|value| record(value, false));
            }
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        data.passes.iter().for_each(|&(_, value)| record(value, false));
    }
    uses
}
