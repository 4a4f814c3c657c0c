//! Edits of control flow, and those that return early with what went wrong.
//!
//! They only change terminators. The sweep then removes the blocks and phi entries that are left.

use foldcheck_ir::{
    Block, CastOp, Constant, Extension, Function, Op, Param, Terminator, Type, Value,
};

use super::values;
use crate::draft::Draft;
use crate::sweep;
use crate::trace::Trace;

/// How a value leaves the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Exit {
    /// As the result.
    Direct(Extension),
    /// Through a `zext`, which shows all of the register that holds a narrow value.
    Widened,
}

pub(super) fn straighten(draft: &mut Draft, trace: &Trace<'_>, except: Option<Block>) {
    let entry = draft.program.entry;
    let function = draft.program.function_mut();
    for block in function.blocks().to_vec() {
        if Some(block) != except
            && trace.entered(entry, block)
            && let Some(target) = trace.taken(entry, function.terminator(block))
        {
            *function.terminator_mut(block) = Terminator::Jump(target);
        }
    }
    function.remove_unreachable_blocks();
    // A loop now runs once. The trace holds its last trip, so the phis take that trip's values.
    let phis = function.blocks().iter().flat_map(|&block| sweep::lone_phis(function, block));
    for (phi, value) in phis.collect::<Vec<_>>() {
        if trace.lanes(entry, phi) != trace.lanes(entry, value) {
            values::to_param(draft, trace, phi);
        }
    }
}

pub(super) fn jump(function: &mut Function, from: Block, to: Block) -> Option<()> {
    let terminator = function.terminator_mut(from);
    terminator.successors().contains(&to).then(|| *terminator = Terminator::Jump(to))
}

pub(super) fn stop(function: &mut Function, block: Block) {
    let ty = function.signature().result.ty;
    let zero = (ty != Type::Void).then(|| function.constant(ty, Constant::ZERO));
    *function.terminator_mut(block) = Terminator::Return(zero);
}

pub(super) fn drop_case(function: &mut Function, block: Block, dropped: u128) -> Option<()> {
    let Terminator::Switch { cases, .. } = function.terminator_mut(block) else { return None };
    cases.retain(|(case, _)| *case != dropped);
    Some(())
}

/// Changes the result, and makes every `ret` return zero.
pub(super) fn reset_result(function: &mut Function, result: Param) {
    function.set_result(result);
    for block in function.blocks().to_vec() {
        if matches!(function.terminator(block), Terminator::Return(_)) {
            stop(function, block);
        }
    }
}

/// The block of an instruction, and its position there.
pub(super) fn locate(function: &Function, inst: Value) -> Option<(Block, usize)> {
    let position = |block| function.insts(block).iter().position(|&other| other == inst);
    function.blocks().iter().find_map(|&block| Some((block, position(block)?)))
}

/// Takes out of an instruction's block all that follows it, but for phis.
fn take_rest(function: &mut Function, inst: Value) -> Option<(Block, Vec<Value>)> {
    let (block, position) = locate(function, inst)?;
    let phis = function.ops(block).take_while(|(_, op)| matches!(op, Op::Phi { .. })).count();
    Some((block, function.insts_mut(block).split_off(phis.max(position + 1))))
}

/// Moves all that follows an instruction to a new block, which it gives.
pub(super) fn split_after(function: &mut Function, inst: Value) -> Option<Block> {
    let (block, rest) = take_rest(function, inst)?;
    let next = function.add_block();
    *function.insts_mut(next) = rest;
    *function.terminator_mut(next) =
        std::mem::replace(function.terminator_mut(block), Terminator::Jump(next));
    sweep::inherit_edges(function, next, block);
    Some(next)
}

pub(super) fn return_value(function: &mut Function, value: Value, exit: Exit) -> Option<()> {
    let (block, _) = take_rest(function, value)?;
    let (value, extension) = match exit {
        Exit::Direct(extension) => (value, extension),
        Exit::Widened => {
            (function.push(block, Type::I32, Op::cast(CastOp::ZExt, value)), Extension::None)
        }
    };
    reset_result(function, Param { extension, ..function.ty(value).into() });
    *function.terminator_mut(block) = Terminator::Return(Some(value));
    Some(())
}

pub(super) fn return_choice(function: &mut Function, block: Block) -> Option<()> {
    let mut terminator = function.terminator(block).clone();
    let mut targets = terminator.successors();
    if targets.len() < 2 {
        return None;
    }
    reset_result(function, Type::I32.into());
    let mut exits: Vec<(Block, Block)> = Vec::new();
    for target in targets.drain(..) {
        if exits.iter().all(|(old, _)| *old != target) {
            exits.push((target, function.add_block()));
        }
    }
    // Counting from the last gives a branch's true side 1 and its false side 0.
    for (number, &(_, exit)) in exits.iter().rev().enumerate() {
        let number = function.bits(Type::I32, number as u128);
        *function.terminator_mut(exit) = Terminator::Return(Some(number));
    }
    for edge in terminator.successors_mut() {
        *edge = exits.iter().find(|(old, _)| old == edge)?.1;
    }
    *function.terminator_mut(block) = terminator;
    Some(())
}
