//! Branches and switches.

use foldcheck_ir::{Block, Op, Terminator, Type, Value};

use crate::builder::Builder;
use crate::{Feature, shapes};

/// The block at which the arms of a branch or a switch meet again.
struct Join {
    block: Block,
    types: Vec<Type>,
    /// For each predecessor, a value of each type.
    edges: Vec<(Block, Vec<Value>)>,
    /// Whether the last phi is an address as an integer.
    carries_address: bool,
    /// What the first arm gave. The others may do the same to other operands, for a compiler to merge.
    model: Option<Value>,
    /// Whether the arms give only constants, which may become a table.
    is_table: bool,
}

impl Join {
    fn new(b: &mut Builder<'_>) -> Self {
        let count = b.choices.pick([1, 1, 1, 2, 3]);
        let types =
            (0..count).map(|_| if b.choices.one_in(4) { Type::I1 } else { b.any_type() }).collect();
        let carries_address = b.has(Feature::Memory) && b.choices.one_in(5);
        let (block, is_table) = (b.frame.function.add_block(), b.choices.one_in(6));
        Self { block, types, edges: Vec::new(), carries_address, model: None, is_table }
    }

    /// Records an edge from the current block, with `first` for the first phi if it is given.
    fn add_edge(&mut self, b: &mut Builder<'_>, first: Option<Value>) {
        let rest = self.types.iter().skip(first.iter().len());
        let mut values: Vec<Value> =
            first
                .into_iter()
                .chain(rest.map(|&ty| {
                    if self.is_table { b.constant(ty) } else { b.operand_or_constant(ty) }
                }))
                .collect();
        values.extend(self.carries_address.then(|| b.address_as_integer()));
        self.edges.push((b.frame.block, values));
    }

    /// Fills an arm. It goes on to the join, or returns, or may also fall into `next`.
    fn arm(&mut self, b: &mut Builder<'_>, block: Block, next: Option<Block>) {
        let scope = b.scope();
        b.start_block(block);
        let count = if self.is_table { 0 } else { b.choices.pick([0, 0, 1, 1, 1, 2]) };
        b.statements(count);
        if let Some(model) = self.model.filter(|_| !self.is_table && b.choices.one_in(3)) {
            b.imitate(model);
        }
        let falls_into = next.filter(|_| b.choices.one_in(4));
        let falls_when = falls_into.map(|_| b.without_poison(|b| b.condition(Type::I1)));
        falls_when.into_iter().for_each(|condition| b.frame.info[condition].consumed = true);
        let summary = match falls_when {
            None if self.is_table => b.constant(self.types[0]),
            _ => b.summarize(scope, Some(self.types[0])),
        };
        self.model.get_or_insert(summary);
        // Few inputs would get past all the early exits of a large function.
        let may_exit = falls_into.is_none() && !self.edges.is_empty() && !b.choices.is_supplied();
        if may_exit && b.choices.one_in(6) {
            b.frame.exits.push((b.frame.block, summary));
        } else {
            self.add_edge(b, Some(summary));
            b.terminate(match falls_when.zip(falls_into) {
                Some((condition, if_false)) => {
                    Terminator::Branch { condition, if_true: self.block, if_false }
                }
                None => Terminator::Jump(self.block),
            });
        }
        b.leave(scope);
    }

    fn arms(mut self, b: &mut Builder<'_>, arms: &[Block]) {
        for (index, &arm) in arms.iter().enumerate() {
            self.arm(b, arm, arms.get(index + 1).copied());
        }
        b.start_block(self.block);
        let types = self.types.iter().copied().chain(self.carries_address.then_some(Type::I32));
        let phis = types.enumerate().map(|(index, ty)| {
            b.emit(
                ty,
                Op::Phi {
                    incoming: self
                        .edges
                        .iter()
                        .map(|(from, values)| (*from, values[index]))
                        .collect(),
                },
            )
        });
        if let Some(integer) = phis.last().filter(|_| self.carries_address) {
            b.use_integer_address(integer);
        }
    }
}

/// A diamond, a triangle, or a branch with both edges to one block.
pub(super) fn branch(b: &mut Builder<'_>) {
    let is_tree = b.choices.one_in(3);
    let condition =
        b.without_poison(
            |b| if is_tree { shapes::tree(b, Type::I1) } else { b.condition(Type::I1) },
        );
    b.frame.info[condition].picked = true;
    let mut join = Join::new(b);
    let arm_count = if b.choices.one_in(24) { 0 } else { b.choices.pick([2, 1]) };
    let arms: Vec<Block> = (0..arm_count).map(|_| b.frame.function.add_block()).collect();
    if arm_count < 2 {
        join.add_edge(b, None);
    }
    let mut targets = [0, 1].map(|index| arms.get(index).copied().unwrap_or(join.block));
    targets.rotate_left(b.choices.below(2));
    b.terminate(Terminator::Branch { condition, if_true: targets[0], if_false: targets[1] });
    join.arms(b, &arms);
}

/// Dense cases become a table or a bit test, sparse ones a tree of compares.
pub(super) fn switch(b: &mut Builder<'_>) {
    let ty = b.scalar_int_type();
    let value = b.without_poison(|b| b.operand(ty));
    let arms = b.choices.between(1, b.config.max_switch_arms) as usize;
    let (start, stride) =
        (if b.choices.one_in(2) { b.integer(ty) } else { 0 }, b.choices.pick([1, 1, 1, 2, 16, 0]));
    let count = arms + b.choices.pick([0, 0, 2, 6]);
    let cases = Vec::from_iter((0..count).map(|index| match stride {
        0 => b.integer(ty),
        _ => start.wrapping_add(stride * index as u128) & ty.width().mask(),
    }));
    switch_on(b, value, &cases, arms);
}

/// The first cases get an arm each, and the others share those.
pub(super) fn switch_on(b: &mut Builder<'_>, value: Value, numbers: &[u128], arms: usize) {
    let mut join = Join::new(b);
    let arms = Vec::from_iter((0..arms).map(|_| b.frame.function.add_block()));
    let mut cases: Vec<(u128, Block)> = Vec::new();
    for (index, &case) in numbers.iter().enumerate() {
        let target = arms.get(index).copied().unwrap_or_else(|| b.choices.among(&arms));
        if cases.iter().all(|(earlier, _)| *earlier != case) {
            cases.push((case, target));
        }
    }
    join.add_edge(b, None);
    b.terminate(Terminator::Switch { value, default: join.block, cases });
    join.arms(b, &arms);
}
