//! The moves worth trying on a draft, boldest first.
//!
//! The first passes find where the failure is, and each success there removes most of what is
//! left. The middle ones take away one thing at a time, and the last ones only normalize. A pass
//! is not even listed until those before it have been refused.

mod cut;
mod locate;
mod polish;

use foldcheck_ir::{Func, Function, Op, Value};

use crate::draft::Draft;
use crate::edit::Move;
use crate::facts::Facts;

/// What a pass looks at.
#[derive(Clone, Copy)]
struct Scene<'a> {
    draft: &'a Draft,
    facts: &'a Facts<'a>,
    func: Func,
    entry: &'a Function,
}

impl<'a> Scene<'a> {
    /// The instructions of all functions, users before what they use: a cut near the result takes
    /// all that feeds it along.
    fn insts(self) -> impl Iterator<Item = (Func, &'a Function, Value, &'a Op)> {
        self.draft.defined().flat_map(|(func, function)| {
            function.all_ops().rev().map(move |(inst, op)| (func, function, inst, op))
        })
    }
}

const PASSES: &[fn(Scene<'_>) -> Vec<Move>] = &[
    locate::wholesale,
    locate::helpers,
    locate::wrong_branch,
    locate::horizons,
    locate::wrong_value_among_many,
    cut::runs,
    cut::pins,
    cut::branches,
    cut::instructions,
    locate::wrong_value,
    cut::forwards,
    locate::wrong_in_place,
    cut::signatures,
    polish::trimmings,
    polish::types,
    locate::wrong_lane,
    polish::opcodes,
    cut::constants,
    cut::within_frame,
    polish::memory,
    polish::constants,
    polish::arguments,
];

pub(crate) fn moves<'a>(draft: &'a Draft, facts: &'a Facts<'a>) -> impl Iterator<Item = Move> {
    let scene = Scene { draft, facts, func: draft.program.entry, entry: draft.program.function() };
    PASSES.iter().flat_map(move |pass| pass(scene))
}
