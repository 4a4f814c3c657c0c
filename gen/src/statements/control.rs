//! Branches, switches and loops. Every loop counts, so every program ends.

use foldcheck_ir::{BinaryOp, Block, IntPredicate, Op, Terminator, Type, Value};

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
}

impl Join {
    fn new(b: &mut Builder<'_>) -> Self {
        let count = b.choices.pick([1, 1, 1, 2, 3]);
        let types =
            (0..count).map(|_| if b.choices.one_in(4) { Type::I1 } else { b.any_type() }).collect();
        let carries_address = b.has(Feature::Memory) && b.choices.one_in(5);
        Self { block: b.frame.function.add_block(), types, edges: Vec::new(), carries_address }
    }

    /// Records an edge from the current block, with `first` for the first phi if it is given.
    fn add_edge(&mut self, b: &mut Builder<'_>, first: Option<Value>) {
        let rest = self.types.iter().skip(first.iter().len());
        let mut values: Vec<Value> =
            first.into_iter().chain(rest.map(|&ty| b.operand_or_constant(ty))).collect();
        values.extend(self.carries_address.then(|| b.address_as_integer()));
        self.edges.push((b.frame.block, values));
    }

    /// Fills an arm. It goes on to the join, or returns, or may also fall into `next`.
    fn arm(&mut self, b: &mut Builder<'_>, block: Block, next: Option<Block>) {
        let scope = b.scope();
        b.start_block(block);
        let count = b.choices.pick([0, 0, 1, 1, 1, 2]);
        b.statements(count);
        let falls_into = next.filter(|_| b.choices.one_in(4));
        let falls_when = falls_into.map(|_| b.carefully(|b| b.condition(Type::I1)));
        falls_when.into_iter().for_each(|condition| b.frame.facts[condition].consumed = true);
        let summary = b.summarize(scope, Some(self.types[0]));
        if falls_into.is_none() && !self.edges.is_empty() && b.choices.one_in(6) {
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
        b.carefully(|b| if is_tree { shapes::tree(b, Type::I1) } else { b.condition(Type::I1) });
    b.frame.facts[condition].picked = true;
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
    let value = b.carefully(|b| b.operand(ty));
    let mut join = Join::new(b);
    let arms: Vec<Block> =
        (0..b.choices.between(1, 5)).map(|_| b.frame.function.add_block()).collect();
    let (start, stride) =
        (if b.choices.one_in(2) { b.integer(ty) } else { 0 }, b.choices.pick([1, 1, 1, 2, 16, 0]));
    let mut cases: Vec<(u64, Block)> = Vec::new();
    for index in 0..arms.len() + b.choices.pick([0, 0, 2, 6]) {
        let case = if stride == 0 {
            b.integer(ty)
        } else {
            start.wrapping_add(stride * index as u64) & ty.width().mask()
        };
        let target = arms.get(index).copied().unwrap_or_else(|| b.choices.among(&arms));
        if cases.iter().all(|(earlier, _)| *earlier != case) {
            cases.push((case, target));
        }
    }
    join.add_edge(b, None);
    b.terminate(Terminator::Switch { value, default: join.block, cases });
    join.arms(b, &arms);
}

/// A loop that tests at its end, so that all it computes is there afterwards.
pub(super) fn counted_loop(b: &mut Builder<'_>) {
    let counter_type = b.type_where(|ty| ty.is_scalar() && ty.is_int() && ty.width().bits() >= 8);
    let counter_type = if counter_type.width().bits() >= 8 { counter_type } else { Type::I32 };
    let most_trips = if b.statement_depth > 1 { 2 } else { b.choices.pick([2, 4, 4, 8]) };
    let (zero, one) = (b.bits(counter_type, 0), b.bits(counter_type, 1));
    let trips = if b.choices.one_in(2) {
        b.bits(counter_type, most_trips)
    } else {
        let (any, mask) =
            (b.carefully(|b| b.operand(counter_type)), b.bits(counter_type, most_trips - 1));
        let masked = b.emit(counter_type, Op::binary(BinaryOp::And, any, mask));
        b.emit(counter_type, Op::binary(BinaryOp::Add, masked, one))
    };
    let counts_down = b.choices.one_in(3);
    let (first, last) = if counts_down { (trips, zero) } else { (zero, trips) };
    let carried_types: Vec<Type> = (0..b.choices.between(1, 2)).map(|_| b.any_type()).collect();
    let starts: Vec<Value> = carried_types.iter().map(|&ty| b.operand_or_constant(ty)).collect();
    let walk =
        (b.has(Feature::Memory) && b.choices.one_in(2)).then(|| b.start_walk(most_trips as u32));

    let (before, header) = (b.frame.block, b.frame.function.add_block());
    b.terminate(Terminator::Jump(header));
    b.start_block(header);
    let mut phi = |start: Value| b.emit(b.ty(start), Op::Phi { incoming: vec![(before, start)] });
    let counter = phi(first);
    let carried: Vec<Value> = starts.into_iter().map(&mut phi).collect();
    let cursor = walk.map(|walk| (phi(walk.pointer), walk));
    let advanced = cursor.map(|(cursor, walk)| (cursor, b.step_walk(cursor, walk)));
    let count = b.choices.between(1, 2);
    b.statements(count);

    let mut back_edges: Vec<(Value, Value)> = advanced.into_iter().collect();
    for &phi in &carried {
        let (op, other) = (b.total_op(b.ty(phi)), b.operand(b.ty(phi)));
        back_edges.push((phi, if b.choices.one_in(3) { other } else { b.binary(op, phi, other) }));
    }
    let step = b.bits(counter_type, if counts_down { u64::MAX } else { 1 });
    let next = b.emit(counter_type, Op::binary(BinaryOp::Add, counter, step));
    back_edges.push((counter, next));
    let predicate = b.choices.pick([IntPredicate::Ne, IntPredicate::Ult, IntPredicate::Slt]);
    let mut condition = b.emit(
        Type::I1,
        Op::icmp(if counts_down { predicate.swapped() } else { predicate }, next, last),
    );
    if b.choices.one_in(4) {
        b.frame.facts[condition].picked = true;
        let also = b.carefully(|b| b.condition(Type::I1));
        condition = b.emit(Type::I1, Op::binary(BinaryOp::And, condition, also));
    }
    let (latch, exit) = (b.frame.block, b.frame.function.add_block());
    for (phi, value) in back_edges {
        if let Some(Op::Phi { incoming }) = b.frame.function.op_mut(phi) {
            incoming.push((latch, value));
        }
    }
    b.terminate(Terminator::Branch { condition, if_true: header, if_false: exit });
    b.start_block(exit);
}
