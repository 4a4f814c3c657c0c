//! Cleans up after instruction selection, and shapes the graph as regalloc2 needs it.
//!
//! Selection emits both halves of every `i64`, every lane of every vector and both sides of a
//! branch on a constant, and leaves it to this pass to see what is not needed.

use cranelift_entity::SecondaryMap;
use regalloc2::VReg;

use super::inst::{self, AluOp, Role};
use super::mir::{Block, Exit, Function, Inst, Label};
use crate::{Fault, Options};

pub(super) fn tidy(function: &mut Function, options: &Options) {
    let edges = count_edges(function);
    function.order.retain(|&label| edges[label] > 0);
    remove_dead_code(function, options);
    split_critical_edges(function, &edges);
}

/// How many edges from reachable blocks lead to each block. The call counts as one to the entry.
fn count_edges(function: &Function) -> SecondaryMap<Label, u32> {
    let mut edges = SecondaryMap::with_capacity(function.blocks.len());
    let mut pending = Vec::from_iter(function.order.first().copied());
    while let Some(label) = pending.pop() {
        edges[label] += 1;
        if edges[label] == 1 {
            pending.extend(function.blocks[label].exit.targets());
        }
    }
    edges
}

/// One backward sweep, which meets every use before its definition.
fn remove_dead_code(function: &mut Function, options: &Options) {
    let mut used = vec![false; function.vreg_count];
    let mut keep = Vec::new();
    for &label in function.order.iter().rev() {
        let block = &mut function.blocks[label];
        let results = block.results.iter().map(|(vreg, _)| vreg);
        block.args.iter().chain(results).for_each(|vreg| used[vreg.vreg()] = true);
        let mut flags_used = matches!(block.exit, Exit::Branch { .. });
        for inst in block.insts.iter().rev() {
            if options.has(Fault::BackendDeadCarry)
                && let Inst::Arm(inst::Inst::Alu { op: AluOp::Add, set_flags: true, .. }) = inst
            {
                flags_used = false;
            }
            let mut needed = inst.has_side_effects() || (flags_used && inst.sets_flags());
            inst.for_each_operand(|vreg: VReg, constraint| {
                needed |= constraint.role() == Role::Def && used[vreg.vreg()];
            });
            if needed {
                inst.for_each_operand(|vreg, _| used[vreg.vreg()] = true);
                flags_used = inst.reads_flags() || (flags_used && !inst.sets_flags());
            }
            keep.push(needed);
        }
        block.insts.retain(|_| keep.pop() == Some(true));
    }
}

/// Gives the allocator a place for the moves of each edge. Emission drops those that stay empty.
fn split_critical_edges(function: &mut Function, edges: &SecondaryMap<Label, u32>) {
    let order = std::mem::take(&mut function.order);
    function.order.reserve(2 * order.len());
    for label in order {
        function.order.push(label);
        let mut exit @ Exit::Branch { .. } = function.blocks[label].exit else { continue };
        for target in exit.targets_mut().filter(|target| edges[**target] > 1) {
            *target = function.blocks.push(Block { exit: Exit::Jump(*target), ..Block::default() });
            function.order.push(*target);
        }
        function.blocks[label].exit = exit;
    }
}
