//! The moves to try on a draft. Those that remove the most come first.
//!
//! The first passes find where the failure is, and each success there removes most of what is
//! left. The middle ones take away one thing at a time, and the last ones only normalize. A pass
//! is not even listed until those before it have been refused.

mod cut;
mod locate;
mod normalize;

use foldcheck_ir::{Func, Function, Op, Value};

use crate::draft::Draft;
use crate::edit::Move;
use crate::trace::Trace;

/// What a pass looks at.
#[derive(Clone, Copy)]
struct Context<'a> {
    draft: &'a Draft,
    trace: &'a Trace<'a>,
    func: Func,
    entry: &'a Function,
}

impl<'a> Context<'a> {
    /// The instructions of all functions, users before what they use: a cut near the result takes
    /// all that feeds it along.
    fn insts(self) -> impl Iterator<Item = (Func, &'a Function, Value, &'a Op)> {
        self.draft.defined().flat_map(|(func, function)| {
            function.all_ops().rev().map(move |(inst, op)| (func, function, inst, op))
        })
    }
}

const PASSES: &[fn(Context<'_>) -> Vec<Move>] = &[
    normalize::promises,
    locate::flow_and_memory,
    locate::helpers,
    locate::wrong_branch,
    locate::by_distance,
    locate::wrong_value_among_many,
    cut::runs,
    cut::pins,
    cut::branches,
    cut::instructions,
    locate::wrong_value,
    cut::forwards,
    locate::wrong_in_place,
    cut::signatures,
    normalize::extras,
    normalize::types,
    locate::wrong_lane,
    normalize::opcodes,
    cut::constants,
    cut::within_frame,
    normalize::memory,
    normalize::constants,
    normalize::arguments,
];

pub(crate) fn moves<'a>(draft: &'a Draft, trace: &'a Trace<'a>) -> impl Iterator<Item = Move> {
    let context =
        Context { draft, trace, func: draft.program.entry, entry: draft.program.function() };
    PASSES.iter().flat_map(move |pass| pass(context))
}
