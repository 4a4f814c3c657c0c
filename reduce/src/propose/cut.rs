//! Moves that take away instructions, branches and parameters, a run or one at a time.

use foldcheck_ir::{Func, Function, Op, Terminator, Type, Value};

use super::Context;
use crate::edit::{Edit, Move};

/// The shortest run of cuts that is worth a step of its own.
const SHORTEST_RUN: usize = 8;

/// The cut most likely to keep the failure. A compiler cannot fold a parameter as it can a
/// constant.
fn cut(context: Context<'_>, func: Func, function: &Function, inst: Value) -> Edit {
    if function.ty(inst) == Type::Void {
        Edit::Remove(func, inst)
    } else if func == context.func {
        Edit::ToParam(inst)
    } else {
        Edit::ToConstant(func, inst)
    }
}

fn cuts(context: Context<'_>) -> impl Iterator<Item = Edit> {
    context.insts().map(move |(func, function, inst, _)| cut(context, func, function, inst))
}

/// Halves, then quarters and so on, for a large program that probing did not shrink.
pub(super) fn runs(context: Context<'_>) -> Vec<Move> {
    let cuts: Vec<Edit> = cuts(context).collect();
    let lengths = std::iter::successors(Some(cuts.len().div_ceil(2)), |length| Some(length / 2));
    let runs = lengths.take_while(|&length| length >= SHORTEST_RUN).flat_map(|it| cuts.chunks(it));
    runs.map(|run| Move(run.to_vec())).collect()
}

pub(super) fn pins(context: Context<'_>) -> Vec<Move> {
    let each = context.draft.pins.iter().map(|&pin| Edit::Unpin(pin));
    [Edit::UnpinAll].into_iter().chain(each).map(Move::from).collect()
}

pub(super) fn branches(context: Context<'_>) -> Vec<Move> {
    let (mut likely, mut others) = (Vec::new(), Vec::new());
    for (func, function) in context.draft.defined() {
        for &from in function.blocks() {
            let terminator = function.terminator(from);
            let successors = terminator.successors();
            if !matches!(terminator, Terminator::Jump(_)) {
                let taken = context.trace.taken(func, terminator);
                for to in successors {
                    let list = if taken == Some(to) { &mut likely } else { &mut others };
                    list.push(Edit::Jump { func, from, to });
                }
            }
            if function.blocks().len() > 1 {
                let list =
                    if context.trace.entered(func, from) { &mut others } else { &mut likely };
                list.push(Edit::Stop(func, from));
            }
            if let Terminator::Switch { cases, .. } = terminator {
                others.extend(cases.iter().map(|&(case, _)| Edit::DropCase(func, from, case)));
            }
        }
    }
    likely.into_iter().chain(others).map(Move::from).collect()
}

pub(super) fn instructions(context: Context<'_>) -> Vec<Move> {
    cuts(context).map(Move::from).collect()
}

fn forward_edits(context: Context<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (func, function, inst, op) in context.insts() {
        let mut sources: Vec<Value> = op.operands().collect();
        // Past a pair of instructions that change the type and change it back.
        let other_typed = op.operands().filter(|&value| function.ty(value) != function.ty(inst));
        sources.extend(other_typed.filter_map(|value| function.op(value)).flat_map(Op::operands));
        if matches!(op, Op::Load { .. }) {
            let was = |value| context.trace.lanes(func, value);
            sources.extend(function.all_ops().filter_map(|(_, op)| {
                let Op::Store { value, .. } = *op else { return None };
                (was(value) == was(inst)).then_some(value)
            }));
        }
        sources.retain(|&by| function.ty(by) == function.ty(inst));
        // Instructions come first: forwarding a parameter or a constant is nearly the same as a
        // cut.
        sources.sort_by_key(|&by| function.op(by).is_none());
        edits.extend(sources.into_iter().map(|by| Edit::Forward { func, inst, by }));
    }
    edits
}

/// Skips an instruction in the middle of a chain.
pub(super) fn forwards(context: Context<'_>) -> Vec<Move> {
    forward_edits(context).into_iter().map(Move::from).collect()
}

pub(super) fn signatures(context: Context<'_>) -> Vec<Move> {
    let mut moves = Vec::new();
    for (func, function) in &context.draft.program.module.functions {
        moves.push(Edit::DropResult(func).into());
        if func != context.func {
            let each = || function.params().iter().map(|&param| Edit::DropParam(func, param));
            moves.push(Move(each().collect()));
            moves.extend(each().map(Move::from));
        }
    }
    moves
}

/// For the failure that needs a constant where the program computes one.
pub(super) fn constants(context: Context<'_>) -> Vec<Move> {
    context.insts().map(|(func, _, inst, _)| Edit::ToConstant(func, inst).into()).collect()
}

/// Cuts that move no argument to another register and no instruction to another block.
pub(super) fn within_frame(context: Context<'_>) -> Vec<Move> {
    let jumps = branches(context).into_iter().flat_map(|edits| edits.0);
    let jumps = jumps.filter(|edit| matches!(edit, Edit::Jump { .. }));
    let edits = jumps.chain(cuts(context)).chain(forward_edits(context));
    edits.map(|edit| Move(vec![Edit::PinFrame, edit])).collect()
}
