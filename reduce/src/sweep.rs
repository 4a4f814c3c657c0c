//! Removes what an edit leaves behind: dead code, needless blocks and unused parameters.
//!
//! Sweeping after every edit makes one step do the work of many. But a failure may need exactly
//! such things: a dead second use, a block boundary, or a parameter that only takes up a register.
//! A [`Pin`] keeps one of them, and taking it out is an edit that is judged like any other.

use std::collections::BTreeSet;

use cranelift_entity::{EntitySet, SecondaryMap};
use foldcheck_ir::{Block, Function, Op, Program, Terminator, Value};

/// Something that the sweep must leave alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Pin {
    /// An instruction of the entry, though nothing uses it.
    Inst(Value),
    /// A block of the entry, though it could be merged or bypassed.
    Block(Block),
    /// A parameter of the entry, though nothing uses it.
    Param(Value),
    /// All of that in every other function.
    Helpers,
}

impl Pin {
    /// The pins under which a sweep leaves a program with this entry as it is.
    pub(crate) fn all(entry: &Function) -> impl Iterator<Item = Self> {
        let uses = entry.use_counts();
        let dead =
            entry.all_ops().filter(move |(inst, op)| uses[*inst] == 0 && !op.has_side_effects());
        let dead = dead.map(|(inst, _)| Self::Inst(inst));
        let blocks = entry.blocks().iter().map(|&block| Self::Block(block));
        let params = entry.params().iter().map(|&param| Self::Param(param));
        dead.chain(blocks).chain(params).chain([Self::Helpers])
    }
}

pub(crate) fn sweep(program: &mut Program, pins: &BTreeSet<Pin>) {
    let none = BTreeSet::new();
    for (func, function) in &mut program.module.functions {
        if func == program.entry {
            sweep_body(function, pins);
            remove_unused_params(function, pins);
        } else if pins.contains(&Pin::Helpers) {
            function.remove_unreachable_blocks();
        } else {
            sweep_body(function, &none);
        }
    }
}

fn sweep_body(function: &mut Function, pins: &BTreeSet<Pin>) {
    loop {
        function.remove_unreachable_blocks();
        remove_lone_phis(function, pins);
        remove_dead_code(function, pins);
        if function.blocks().len() < 2
            || !(merge_blocks(function, pins) || bypass_empty_blocks(function, pins))
        {
            return;
        }
    }
}

fn remove_unused_params(function: &mut Function, pins: &BTreeSet<Pin>) {
    let uses = function.use_counts();
    for index in (0..function.params().len()).rev() {
        let param = function.params()[index];
        if uses[param] == 0 && !pins.contains(&Pin::Param(param)) {
            function.remove_param(index);
        }
    }
}

fn remove_dead_code(function: &mut Function, pins: &BTreeSet<Pin>) {
    let roots = function
        .all_ops()
        .filter(|(inst, op)| op.has_side_effects() || pins.contains(&Pin::Inst(*inst)));
    let mut pending: Vec<Value> = roots.map(|(inst, _)| inst).collect();
    pending.extend(function.blocks().iter().filter_map(|&b| function.terminator(b).operand()));
    let mut live = EntitySet::with_capacity(function.values().len());
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(function.op(value).into_iter().flat_map(Op::operands));
        }
    }
    function.retain_insts(|inst| live.contains(inst));
}

/// The phis of a block that have one entry, each with its value.
pub(crate) fn lone_phis(function: &Function, block: Block) -> Vec<(Value, Value)> {
    let phis = function.ops(block).map_while(|(inst, op)| {
        let Op::Phi { incoming } = op else { return None };
        (incoming.len() == 1).then(|| (inst, incoming[0].1))
    });
    phis.collect()
}

fn remove_lone_phis(function: &mut Function, pins: &BTreeSet<Pin>) {
    for block in function.blocks().to_vec() {
        if pins.contains(&Pin::Block(block)) {
            continue;
        }
        for (phi, value) in lone_phis(function, block) {
            function.map_uses(|used| if used == phi { value } else { used });
            function.insts_mut(block).retain(|&inst| inst != phi);
        }
    }
}

/// Tells the phis after `block` that the edges which left `old` now leave it.
pub(crate) fn inherit_edges(function: &mut Function, block: Block, old: Block) {
    for successor in function.terminator(block).successors() {
        function.for_each_phi_mut(successor, |incoming| {
            incoming.iter_mut().filter(|(from, _)| *from == old).for_each(|edge| edge.0 = block);
        });
    }
}

/// Appends to each block the one that only it jumps to.
fn merge_blocks(function: &mut Function, pins: &BTreeSet<Pin>) -> bool {
    let mut edges = SecondaryMap::<Block, u32>::new();
    for &block in function.blocks() {
        function.terminator(block).successors().into_iter().for_each(|to| edges[to] += 1);
    }
    let mut changed = false;
    for block in function.blocks().to_vec() {
        while let Terminator::Jump(next) = *function.terminator(block)
            && next != block
            && edges[next] == 1
            && !pins.contains(&Pin::Block(next))
        {
            let insts = std::mem::take(function.insts_mut(next));
            function.insts_mut(block).extend(insts);
            *function.terminator_mut(block) =
                std::mem::replace(function.terminator_mut(next), Terminator::Unreachable);
            inherit_edges(function, block, next);
            changed = true;
        }
    }
    changed
}

/// Sends each edge into a block that only jumps straight on, where the phis there allow it.
fn bypass_empty_blocks(function: &mut Function, pins: &BTreeSet<Pin>) -> bool {
    let only_jumps = |function: &Function, block| {
        let Terminator::Jump(target) = *function.terminator(block) else { return None };
        (function.insts(block).is_empty() && !pins.contains(&Pin::Block(block))).then_some(target)
    };
    let mut changed = false;
    for from in function.blocks().to_vec() {
        for empty in function.terminator(from).successors() {
            // Only the last block of a chain is bypassed, so a cycle of them is left alone.
            let Some(target) = only_jumps(function, empty) else { continue };
            let successors = function.terminator(from).successors();
            if only_jumps(function, target).is_some() || successors.contains(&target) {
                continue;
            }
            let edges = function.terminator_mut(from).successors_mut().into_iter();
            edges.filter(|edge| **edge == empty).for_each(|edge| *edge = target);
            function.for_each_phi_mut(target, |incoming| {
                let passed = incoming.iter().find(|(block, _)| *block == empty).map(|edge| edge.1);
                // An entry may be left from an edge that was bypassed a moment ago.
                incoming.retain(|(block, _)| *block != from);
                incoming.extend(passed.map(|value| (from, value)));
            });
            changed = true;
        }
    }
    changed
}
