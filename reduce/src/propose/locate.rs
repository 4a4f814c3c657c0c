//! Moves that find where a program first goes wrong, and throw away the rest.

use std::collections::VecDeque;

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{Block, Extension, Op, Type, Value};

use super::Context;
use crate::draft::is_narrow;
use crate::edit::{Edit, Exit, Move, Retype};

/// Up to this many instructions, cutting them one by one finds the wrong one sooner than probing.
const FEW: usize = 16;

const STRAIGHTEN: Edit = Edit::Straighten { except: None };

/// Most failures need neither control flow nor memory.
pub(super) fn flow_and_memory(_: Context<'_>) -> Vec<Move> {
    vec![
        Move(vec![Edit::UnpinAll, STRAIGHTEN, Edit::RemoveEffects]),
        Move(vec![Edit::UnpinAll, STRAIGHTEN]),
        Move(vec![Edit::UnpinAll, Edit::RemoveEffects]),
    ]
}

pub(super) fn helpers(context: Context<'_>) -> Vec<Move> {
    let called = context.draft.defined().filter(|&(func, function)| {
        func != context.func && context.trace.entered(func, function.blocks()[0])
    });
    let functions = &context.draft.program.module.functions;
    let calls = context.insts().filter_map(|(func, _, inst, op)| {
        let Op::Call { callee, .. } = *op else { return None };
        (callee != func && !functions[callee].is_declaration()).then_some(Edit::Inline(func, inst))
    });
    called.map(|(func, _)| Edit::Enter(func)).chain(calls).map(Move::from).collect()
}

fn entered(context: Context<'_>) -> impl Iterator<Item = Block> {
    let blocks = context.entry.blocks().iter().copied();
    blocks.filter(move |&block| context.trace.entered(context.func, block))
}

fn deciding(context: Context<'_>) -> impl Iterator<Item = Block> {
    entered(context).filter(move |&block| context.entry.terminator(block).successors().len() > 1)
}

/// Each branch that ran, alone with what feeds it.
pub(super) fn wrong_branch(context: Context<'_>) -> Vec<Move> {
    let alone = |block| {
        let straighten = Edit::Straighten { except: Some(block) };
        Move(vec![Edit::UnpinAll, Edit::ReturnChoice(block), straighten, Edit::RemoveEffects])
    };
    deciding(context).map(alone).collect()
}

/// Keeps only what is within a few operands of a terminator or a side effect.
pub(super) fn by_distance(context: Context<'_>) -> Vec<Move> {
    let function = context.entry;
    let effects = function.all_ops().filter(|(_, op)| op.has_side_effects()).map(|(inst, _)| inst);
    let ends = function.blocks().iter().filter_map(|&block| function.terminator(block).operand());
    let mut pending: VecDeque<(Value, usize)> = effects.chain(ends).map(|root| (root, 0)).collect();
    let mut seen = SecondaryMap::<Value, bool>::new();
    let mut by_distance = Vec::new();
    while let Some((value, distance)) = pending.pop_front() {
        if let Some(op) = function.op(value)
            && !std::mem::replace(&mut seen[value], true)
        {
            by_distance.push((value, distance));
            pending.extend(op.operands().map(|operand| (operand, distance + 1)));
        }
    }
    let cut_at = |limit: usize| {
        let kept = by_distance.partition_point(|&(_, distance)| distance < limit);
        let edge = by_distance[kept..].iter().take_while(|&&(_, distance)| distance == limit);
        let removed = by_distance.len() - kept;
        (removed >= 3 && removed >= kept)
            .then(|| Move(edge.map(|&(inst, _)| Edit::ToParam(inst)).collect()))
    };
    [2, 3, 5, 8].into_iter().filter_map(cut_at).collect()
}

/// The ways to return each value that the run computed, spread so that any few of them sample the
/// whole function: all that follows a wrong value tends to be wrong too.
fn returns(context: Context<'_>) -> Vec<Vec<Edit>> {
    let function = context.entry;
    let computed = entered(context).flat_map(|block| function.insts(block)).copied();
    let mut values: Vec<(usize, Value)> = computed
        .filter(|&inst| {
            function.ty(inst) != Type::Void && context.trace.is_defined(context.func, inst)
        })
        .enumerate()
        .collect();
    values.sort_by_key(|(index, _)| std::cmp::Reverse((index + 1).trailing_zeros()));

    // A failure to extend an argument or a result can only be kept by a result that is extended.
    let mut exits = vec![Exit::Widened];
    for (func, function) in &context.draft.program.module.functions {
        let signature = function.signature();
        let passed = signature.params.iter().filter(|_| func != context.func);
        for extension in passed.chain([&signature.result]).map(|param| param.extension) {
            if extension != Extension::None && !exits.contains(&Exit::Direct(extension)) {
                exits.push(Exit::Direct(extension));
            }
        }
    }
    let plain = Exit::Direct(Extension::None);
    let mut ways: Vec<Vec<Edit>> =
        values.iter().map(|&(_, value)| vec![Edit::Return(value, plain)]).collect();
    for &(_, value) in values.iter().filter(|&&(_, value)| is_narrow(function.ty(value))) {
        for &exit in &exits {
            ways.push(vec![Edit::Return(value, exit), Edit::SplitAfter(value)]);
            ways.extend((exit != Exit::Widened).then(|| vec![Edit::Return(value, exit)]));
        }
    }
    ways
}

pub(super) fn wrong_value_among_many(context: Context<'_>) -> Vec<Move> {
    if context.entry.instruction_count() > FEW { wrong_value(context) } else { Vec::new() }
}

/// Each value, alone with what feeds it.
pub(super) fn wrong_value(context: Context<'_>) -> Vec<Move> {
    let alone = |way: Vec<Edit>| {
        Move([&[Edit::UnpinAll], &*way, &[STRAIGHTEN, Edit::RemoveEffects]].concat())
    };
    returns(context).into_iter().map(alone).collect()
}

/// Each branch and each value, with all that ran before it.
pub(super) fn wrong_in_place(context: Context<'_>) -> Vec<Move> {
    let choices = deciding(context).map(|block| Edit::ReturnChoice(block).into());
    choices.chain(returns(context).into_iter().map(Move)).collect()
}

/// Each lane of each vector of narrow integers, as a scalar. Junk above one lane shows only where
/// the lanes are packed, so neither returning the vector nor taking lanes away would keep it.
pub(super) fn wrong_lane(context: Context<'_>) -> Vec<Move> {
    let mut moves = Vec::new();
    for (inst, _) in context.entry.all_ops().rev() {
        if let Type::Vector(from, lane) = context.entry.ty(inst)
            && is_narrow(lane.into())
        {
            moves.extend((0..from).map(|first| {
                let scalar = Edit::Retype(Retype::Lanes { from, to: 1, first });
                let exit = Edit::Return(inst, Exit::Widened);
                Move(vec![
                    Edit::UnpinAll,
                    scalar,
                    exit,
                    Edit::SplitAfter(inst),
                    Edit::RemoveEffects,
                ])
            }));
        }
    }
    moves
}
