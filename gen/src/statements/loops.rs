//! Loops. Each has a bounded counter, so every program ends.

use foldcheck_ir::{BinaryOp, Flags, IntPredicate, Op, Terminator, Type, Value};

use crate::Feature;
use crate::builder::Builder;

const MAX_STRIDE: u128 = 8;

/// How a loop counts.
struct Counter {
    first: Value,
    step: Value,
    /// The value after the last step.
    last: Value,
    /// Holds of each earlier value and `last`.
    goes_on: IntPredicate,
    flags: Flags,
}

impl Counter {
    fn new(b: &mut Builder<'_>, ty: Type, most_trips: u128) -> Self {
        let trips = if b.choices.one_in(2) {
            b.bits(ty, most_trips)
        } else {
            let (any, mask) = (b.without_poison(|b| b.operand(ty)), b.bits(ty, most_trips - 1));
            let (masked, one) = (b.emit(ty, Op::binary(BinaryOp::And, any, mask)), b.bits(ty, 1));
            b.emit(ty, Op::binary(BinaryOp::Add, masked, one))
        };
        let stride = b.choices.pick([1, 1, 1, 1, 2, 3, 4, MAX_STRIDE]);
        let span = match b.frame.function.as_bits(trips) {
            Some(trips) => b.bits(ty, trips * stride),
            None if stride == 1 => trips,
            None => {
                let stride = b.bits(ty, stride);
                b.emit(ty, Op::binary(BinaryOp::Mul, trips, stride))
            }
        };
        // From any start the counter may wrap, and then only `ne` ends the loop in time.
        let (low, high, goes_on, flags) = if b.choices.one_in(3) {
            let low = b.without_poison(|b| b.operand_or_constant(ty));
            (low, b.emit(ty, Op::binary(BinaryOp::Add, low, span)), IntPredicate::Ne, Flags::NONE)
        } else {
            let goes_on = b.choices.pick([IntPredicate::Ne, IntPredicate::Ult, IntPredicate::Slt]);
            let flags =
                if b.takes_risk(Feature::PoisonFlags, 2) { Flags::NSW } else { Flags::NONE };
            (b.bits(ty, 0), span, goes_on, flags)
        };
        if b.choices.one_in(3) {
            let step = b.bits(ty, stride.wrapping_neg());
            Self { first: high, step, last: low, goes_on: goes_on.swapped(), flags }
        } else {
            Self { first: low, step: b.bits(ty, stride), last: high, goes_on, flags }
        }
    }
}

/// The start of a value that a loop carries: often what an accumulator starts with.
fn start(b: &mut Builder<'_>) -> Value {
    let ty = b.any_type();
    let neutral = b.choices.pick([0, 0, if ty.is_int() { u128::MAX } else { 0 }]);
    if b.choices.one_in(2) { b.bits(ty, neutral) } else { b.operand_or_constant(ty) }
}

/// The next value of a loop phi: an accumulation, another value of this trip, or a select.
fn next_value(b: &mut Builder<'_>, phi: Value) -> Value {
    let ty = b.ty(phi);
    let (op, other) = (b.total_op(ty), b.operand_besides(phi));
    match b.choices.below(6) {
        0 | 1 => {
            b.binary(op, phi, other);
            other
        }
        2 => {
            let condition =
                if b.choices.one_in(2) { b.compare(phi, other) } else { b.condition_for(ty) };
            b.select(condition, other, phi)
        }
        _ => b.binary(op, phi, other),
    }
}

pub(super) fn counted_loop(b: &mut Builder<'_>) {
    let most_trips = if b.statement_depth > 1 {
        b.config.max_nested_trips
    } else {
        b.choices.up_to(b.config.max_trips, [2, 4, 4, 8])
    };
    loop_around(b, most_trips, |b| {
        let statements = b.choices.between(1, 2);
        b.statements(statements);
    });
}

/// A loop that tests at its end, so that all it computes is there afterwards.
pub(super) fn loop_around(
    b: &mut Builder<'_>,
    most_trips: u32,
    body: impl FnOnce(&mut Builder<'_>),
) {
    // The counter must hold the longest span as a signed number.
    let longest_span = MAX_STRIDE * u128::from(b.config.max_trips.max(b.config.max_nested_trips));
    let least_bits = (longest_span.ilog2() + 2).max(8);
    let ty = b.type_where(|ty| ty.is_scalar() && ty.is_int() && ty.width().bits() >= least_bits);
    let ty = if ty.width().bits() >= least_bits { ty } else { Type::I32 };
    let counter = Counter::new(b, ty, most_trips.into());
    let starts: Vec<Value> = (0..b.choices.between(1, 2)).map(|_| start(b)).collect();
    let may_walk = b.has(Feature::Memory) && most_trips <= b.config.region_bytes;
    let walk = (may_walk && b.choices.one_in(2)).then(|| b.start_walk(most_trips));

    let (before, header) = (b.frame.block, b.frame.function.add_block());
    b.terminate(Terminator::Jump(header));
    b.start_block(header);
    let mut phi = |start: Value| b.emit(b.ty(start), Op::Phi { incoming: vec![(before, start)] });
    let count = phi(counter.first);
    let carried: Vec<Value> = starts.into_iter().map(&mut phi).collect();
    let cursor = walk.map(|walk| (phi(walk.pointer), walk));
    let advanced = cursor.map(|(cursor, walk)| (cursor, b.step_walk(cursor, walk)));
    body(b);

    let mut back_edges: Vec<(Value, Value)> = advanced.into_iter().collect();
    back_edges.extend(carried.into_iter().map(|phi| (phi, next_value(b, phi))));
    let step =
        Op::Binary { op: BinaryOp::Add, flags: counter.flags, lhs: count, rhs: counter.step };
    let next = b.emit_guarded(ty, step);
    back_edges.push((count, next));
    let mut condition = b.emit(Type::I1, Op::icmp(counter.goes_on, next, counter.last));
    if b.choices.one_in(4) {
        b.frame.info[condition].picked = true;
        let also = b.without_poison(|b| b.condition(Type::I1));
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
