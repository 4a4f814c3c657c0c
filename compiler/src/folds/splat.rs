//! InstCombine's `simplifyBinOpSplats`: a lane-0 splat of `op (splat0 x), y` reads only lane 0, so
//! it is the lane-0 splat of `op x, y`.

use foldcheck_ir::{Cfg, Function, Op, Value};

use super::{Rule, RuleCounts};
use crate::{Fault, Options};

pub(super) fn run(function: &mut Function, options: &Options, fired: &mut RuleCounts) {
    if !function.all_ops().any(|(_, op)| matches!(op, Op::Shuffle { .. })) {
        return;
    }
    let (before, mut uses) = (fired.total(), function.use_counts());
    for &block in Cfg::new(function).reverse_postorder() {
        for root in std::mem::take(function.insts_mut(block)) {
            while let Some((old, unsplatted)) = fold(function, options, root) {
                if uses[old] > 1 && !options.has(Fault::SplatSharedOperation) {
                    break;
                }
                unsplatted.operands().for_each(|operand| uses[operand] += 1);
                let new = function.push(block, function.ty(old), unsplatted);
                uses[new] = 1;
                if let Some(Op::Shuffle { lhs, .. }) = function.op_mut(root) {
                    *lhs = new;
                }
                fired.count(Rule::SplatOperand);
            }
            function.insts_mut(block).push(root);
        }
    }
    if fired.total() > before {
        function.remove_dead_code();
    }
}

/// The vector whose lane 0 `value` spreads.
fn splat_source(function: &Function, options: &Options, value: Value) -> Option<Value> {
    let Op::Shuffle { lhs, mask, .. } = function.op(value)? else { return None };
    let lane = if options.has(Fault::SplatAnyLane) { mask[0] } else { Some(0) };
    mask.iter().all(|&other| other == lane).then_some(*lhs)
}

/// The operation that `root` splats, and that operation without one inner splat.
fn fold(function: &Function, options: &Options, root: Value) -> Option<(Value, Op)> {
    let old = splat_source(function, options, root)?;
    let &Op::Binary { op, flags, lhs, rhs } = function.op(old)? else { return None };
    // The other lanes may become poison, which nothing reads, but they must not trap.
    if op.is_division() && !options.has(Fault::SplatDivision) {
        return None;
    }
    let source = |operand| {
        splat_source(function, options, operand)
            .filter(|&source| function.ty(source) == function.ty(old))
    };
    let (lhs, rhs) = source(lhs).map(|lhs| (lhs, rhs)).or_else(|| Some((lhs, source(rhs)?)))?;
    Some((old, Op::Binary { op, flags, lhs, rhs }))
}
