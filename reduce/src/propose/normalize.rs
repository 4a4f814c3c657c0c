//! Moves that leave the size as it is, and make the program plainer.

use std::collections::BTreeSet;

use foldcheck_ir::{
    Attributes, BinaryOp, CastOp, Extension, Function, Module, Op, Passing, Scalar, Tail, Type,
    Value, Width,
};

use super::Context;
use crate::cost;
use crate::draft::is_narrow;
use crate::edit::{Bytes, Edit, Junk, Keep, Memory, Move, Owner, Retype};

/// All of the edits at once, and then each alone.
fn together_then_alone(edits: Vec<Edit>) -> Vec<Move> {
    [Move(edits.clone())].into_iter().chain(edits.into_iter().map(Move::from)).collect()
}

/// All promises at once. This comes early, since a promise makes many other edits undefined.
pub(super) fn promises(context: Context<'_>) -> Vec<Move> {
    let mut edits = attribute_edits(&context.draft.program.module);
    edits.retain(|edit| matches!(edit, Edit::DropPromise(..)));
    Vec::from_iter((!edits.is_empty()).then_some(Move(edits)))
}

/// Flags, marks, extensions and attributes.
pub(super) fn extras(context: Context<'_>) -> Vec<Move> {
    let mut edits = Vec::new();
    for (func, _, inst, op) in context.insts() {
        edits.extend(op.flags().iter().map(|flag| Edit::DropFlags(func, inst, flag)));
        if op.is_volatile() || matches!(op, Op::Call { tail: Tail::May | Tail::Must, .. }) {
            edits.push(Edit::Unmark(func, inst));
        }
        if let Op::Call { pointer: Some(_), .. } = op {
            edits.push(Edit::CallDirectly(func, inst));
        }
    }
    for (func, function) in &context.draft.program.module.functions {
        let signature = function.signature();
        let params = function.params().iter().copied().map(Some).zip(&signature.params);
        for (value, param) in params.chain([(None, &signature.result)]) {
            if param.extension != Extension::None || param.passing != Passing::Plain {
                edits.push(Edit::DropExtension(func, value));
            }
        }
    }
    edits.extend(attribute_edits(&context.draft.program.module));
    together_then_alone(edits)
}

/// One edit for each attribute, promise and set of branch weights.
fn attribute_edits(module: &Module) -> Vec<Edit> {
    let mut edits = Vec::from_iter(module.declares_stack_guard.then_some(Edit::DropStackGuard));
    let of = |owner, attributes: &Attributes| {
        Vec::from_iter(attributes.keys().map(|key| Edit::DropAttribute(owner, key)))
    };
    for (global, variable) in &module.globals {
        edits.extend(of(Owner::Global(global), &variable.attributes));
    }
    for (func, function) in &module.functions {
        edits.extend(of(Owner::Function(func), &function.attributes));
        for (inst, op) in function.all_ops() {
            if let Op::Call { site, .. } = op {
                edits.extend(of(Owner::Call(func, inst), &site.attributes));
            }
        }
        for (holder, _, promises) in function.promises() {
            edits.extend(promises.iter().map(|promise| Edit::DropPromise(func, holder, promise)));
        }
        let weighted =
            function.blocks().iter().filter(|&&it| !function.branch_weights(it).is_empty());
        edits.extend(weighted.map(|&block| Edit::DropWeights(func, block)));
    }
    edits
}

pub(super) fn types(context: Context<'_>) -> Vec<Move> {
    let mut types = BTreeSet::new();
    for function in context.draft.program.module.functions.values() {
        let values = function.uses().chain(function.all_ops().map(|(inst, _)| inst));
        types.extend(values.chain(function.params().iter().copied()).map(|it| function.ty(it)));
    }
    let counts = types.iter().filter(|ty| ty.is_vector()).map(|ty| ty.lane_count() as u8);
    let elements = types.iter().flat_map(|ty| ty.lanes());
    let fewer = counts.collect::<BTreeSet<_>>().into_iter().flat_map(fewer_lanes);
    let plainer = elements.collect::<BTreeSet<_>>().into_iter().flat_map(plainer_elements);
    fewer.chain(plainer).map(|retype| Edit::Retype(retype).into()).collect()
}

/// Each lane is in one of at most four windows, for each size of window.
fn fewer_lanes(from: u8) -> impl Iterator<Item = Retype> {
    let sizes = [1, 2, 4, 8, 16, 32].into_iter();
    sizes.filter(move |&to| to < from.max(2) && from <= 4 * to).flat_map(move |to| {
        (0..from).step_by(to.into()).map(move |first| Retype::Lanes { from, to, first })
    })
}

fn plainer_elements(from: Scalar) -> Vec<Retype> {
    let widths = match (from, from.width().bits()) {
        (Scalar::Double | Scalar::Half | Scalar::BFloat | Scalar::Fp128, _) => {
            return vec![Retype::Element { from, to: Scalar::Float, keep: Keep::Value }];
        }
        (Scalar::Int(_), 8) => vec![32],
        (Scalar::Int(_), 16 | 64) => vec![32, 8],
        (Scalar::Int(_), 128) => vec![32, 8, 64],
        (Scalar::Int(_), bits @ (2..=31 | 33..)) => {
            vec![32, 8, bits.next_power_of_two(), (bits / 2) | 1]
        }
        (Scalar::Int(_) | Scalar::Float | Scalar::Ptr, _) => Vec::new(),
    };
    let targets = widths.into_iter().map(|bits| Scalar::Int(Width::clamped(bits)));
    let both = |to| [Keep::Value, Keep::TopBits].map(|keep| Retype::Element { from, to, keep });
    targets.filter(|&to| to != from).flat_map(both).collect()
}

/// Where any operation would do, the same one is always chosen.
pub(super) fn opcodes(context: Context<'_>) -> Vec<Move> {
    let mut moves = Vec::new();
    for (func, function, inst, op) in context.insts() {
        let is_narrow_in_entry = func == context.func && is_narrow(function.ty(inst));
        if is_narrow_in_entry && is_expanded(op) {
            moves.push(Edit::FromJunk(inst, Junk::Truncated).into());
            moves.push(Move(vec![Edit::FromJunk(inst, Junk::Computed), Edit::SplitAfter(inst)]));
        }
        if matches!(op, Op::Cast { op: CastOp::SExt, .. }) {
            moves.push(Edit::ZeroExtend(func, inst).into());
        }
        for (op, operands) in respellings(function, inst, op) {
            let respell = Edit::Respell { func, inst, op, operands };
            moves.push(respell.clone().into());
            if is_narrow_in_entry {
                moves.push(Move(vec![respell, Edit::SplitAfter(inst)]));
            }
        }
    }
    moves
}

/// Whether a compiler makes a narrow result of this from other instructions, in which the bug may
/// lie. Replacing any other instruction by junk would as likely run into a different bug.
fn is_expanded(op: &Op) -> bool {
    matches!(
        op,
        Op::Intrinsic { .. }
            | Op::ExtractElement { .. }
            | Op::Cast { op: CastOp::FpToSi | CastOp::FpToUi, .. }
    )
}

fn respellings(function: &Function, inst: Value, op: &Op) -> Vec<(BinaryOp, [usize; 2])> {
    let ty = function.ty(inst);
    let plainest: &[BinaryOp] = if ty.is_float() {
        &[BinaryOp::FAdd]
    } else if ty.element() == Scalar::I1 {
        &[BinaryOp::Or, BinaryOp::And]
    } else {
        &[BinaryOp::Or, BinaryOp::Add]
    };
    let pairs: &[[usize; 2]] =
        if matches!(op, Op::Binary { .. } | Op::Intrinsic { .. } | Op::ICmp { .. }) {
            &[[0, 1]]
        } else if let Op::Select { .. } = op {
            &[[1, 2], [0, 1], [0, 2]]
        } else {
            &[]
        };
    let fits = |index: &usize| op.operands().nth(*index).is_some_and(|it| function.ty(it) == ty);
    let pairs = pairs.iter().filter(|pair| pair.iter().all(fits));
    pairs.flat_map(|&pair| plainest.iter().map(move |&op| (op, pair))).collect()
}

/// Buffers, what globals hold, and what volatile loads see.
pub(super) fn memory(context: Context<'_>) -> Vec<Move> {
    let globals = context.draft.program.module.globals.keys();
    let mut moves: Vec<Move> = globals.map(|global| Edit::ZeroGlobal(global).into()).collect();
    let Some(input) = &context.draft.input else { return moves };
    moves.extend(together_then_alone(
        (0..input.buffers.len()).rev().map(Edit::DropBuffer).collect(),
    ));
    let readings = &input.readings;
    let fewer = (0..readings.len().min(4)).map(|count| readings[..count].to_vec());
    let plainer = (!readings.is_empty()).then(|| vec![0; readings.len()]);
    moves.extend(fewer.chain(plainer).map(|readings| Edit::SetReadings(readings).into()));
    let buffers = input.buffers.iter().enumerate().map(|(at, bytes)| (Memory::Buffer(at), bytes));
    let globals = input.globals.iter().enumerate().map(|(at, bytes)| (Memory::Global(at), bytes));
    for (memory, bytes) in buffers.chain(globals) {
        let length = bytes.len();
        let shorter = match memory {
            Memory::Buffer(_) => vec![4, 8, 16, 20, length / 2],
            Memory::Global(_) => vec![0],
        };
        let quarters = [(0, 4), (0, 2), (2, 4), (0, 1), (1, 2), (2, 3), (3, 4)];
        let zeros = quarters
            .map(|(start, end)| Bytes::Zero { start: length * start / 4, end: length * end / 4 });
        let changes = shorter.into_iter().map(Bytes::Truncate).chain(zeros);
        moves.extend(changes.map(|change| Edit::SetBytes(memory, change).into()));
    }
    moves
}

pub(super) fn constants(context: Context<'_>) -> Vec<Move> {
    let mut moves = Vec::new();
    for (func, function) in context.draft.defined() {
        for value in function.uses().collect::<BTreeSet<Value>>() {
            let Some(constant) = function.as_constant(value) else { continue };
            let ty = function.ty(value);
            let lanes = (0..ty.lane_count()).map(|index| constant.lane_bits(index).unwrap_or(0));
            let lanes: Vec<u128> = lanes.collect();
            // The lanes as they are come first, which does away with `undef` and `poison`.
            let choices = [lanes.clone()].into_iter().chain(simpler(ty, &lanes));
            moves.extend(choices.map(|lanes| Edit::SetConstant(func, value, lanes).into()));
        }
    }
    moves
}

pub(super) fn arguments(context: Context<'_>) -> Vec<Move> {
    let each = context.draft.args.iter().flat_map(|(&param, lanes)| {
        let choices = simpler(context.entry.ty(param), lanes).into_iter();
        choices.map(move |lanes| Edit::SetArgument(param, lanes).into())
    });
    each.collect()
}

/// A few simpler values, the simplest first. A search bit by bit would cost more steps than all the
/// rest of a reduction.
fn simpler(ty: Type, lanes: &[u128]) -> Vec<Vec<u128>> {
    let changes: [fn(Scalar, u128) -> u128; 6] = [
        |_, _| 0,
        |lane, _| if lane.is_float() { lane.float_bits(1.0) } else { 1 },
        |lane, _| if lane.is_float() { 1 } else { 2 },
        |lane, bits| if lane.is_int() { lane.width().mask() } else { bits },
        |lane, bits| match lane {
            Scalar::Int(_) => bits & 0xff,
            // The start of its buffer.
            Scalar::Ptr => bits & !0xffff,
            Scalar::Float | Scalar::Double | Scalar::Half | Scalar::BFloat | Scalar::Fp128 => bits,
        },
        |lane, bits| match lane.is_float() {
            true => bits & !0 << (lane.fraction_bits() - 2),
            false => bits.checked_ilog2().map_or(0, |top| 1 << top),
        },
    ];
    let changed = |change: fn(Scalar, u128) -> u128| {
        let each = ty.lanes().zip(lanes).map(|(lane, &bits)| {
            let new = change(lane, bits) & lane.width().mask();
            if cost::number(lane, new) < cost::number(lane, bits) { new } else { bits }
        });
        each.collect()
    };
    let mut choices: Vec<Vec<u128>> = changes.map(changed).into();
    if lanes.len() > 1 {
        let part = lanes.len().div_ceil(4);
        choices.extend((0..lanes.len().div_ceil(part)).map(|zeroed| {
            let each = lanes.iter().enumerate();
            each.map(|(index, &bits)| if index / part == zeroed { 0 } else { bits }).collect()
        }));
    }
    choices.retain(|choice| choice != lanes);
    choices
}
