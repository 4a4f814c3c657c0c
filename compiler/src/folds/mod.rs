//! The folds that rewrite IR before the back end sees it.

mod demorgan;
mod elide_casts;
mod rule;
mod simplify;
mod splat;

use foldcheck_ir::{BinaryOp, Function, Module, Op, Value};

pub use self::demorgan::DeMorganForm;
pub use self::rule::{Rule, RuleCounts};
use crate::{Options, Pass};

/// Runs one pass on a verified module, counts the rules that fire, and says whether any did.
///
/// `options` gives the faults and the form of `demorgan`, but need not list the pass. `bool-fold`
/// is part of the back end, and does nothing here.
pub fn run_pass(
    pass: Pass,
    module: &mut Module,
    options: &Options,
    fired: &mut RuleCounts,
) -> bool {
    let before = fired.total();
    for func in module.functions.keys() {
        let is_declined = crate::subset::lacking(module, &module.functions[func]).is_some();
        let function = &mut module.functions[func];
        match pass {
            _ if function.is_declaration() || is_declined => {}
            Pass::Simplify => simplify::run(function, &module.globals, options, fired),
            Pass::Demorgan => demorgan::run(function, options, fired),
            Pass::Splat => splat::run(function, options, fired),
            Pass::ElideCasts => elide_casts::run(function, options, fired),
            Pass::BoolFold => {}
        }
    }
    fired.total() > before
}

/// The `x` of `xor x, -1`.
fn negated(function: &Function, value: Value) -> Option<Value> {
    let &Op::Binary { op: BinaryOp::Xor, lhs, rhs, .. } = function.op(value)? else { return None };
    let is_ones = |operand| function.as_bits(operand) == Some(function.ty(value).width().mask());
    [(lhs, rhs), (rhs, lhs)]
        .into_iter()
        .find_map(|(operand, other)| is_ones(other).then_some(operand))
}
