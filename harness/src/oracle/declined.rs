//! Predicts which functions a compiler will decline, so that they need not be searched for.
//!
//! A prediction only orders the work. The compiler itself is still asked about each function.

use std::collections::HashSet;

use foldcheck_ir::{Module, Type};

/// An operation, a type, or the one on the other.
type Construct = (Option<&'static str>, Option<Type>);

#[derive(Default)]
pub(super) struct DeclinePredictor {
    /// What the modules that were compiled since the first declined one have had.
    accepted: HashSet<Construct>,
    /// What declined functions have had beside that.
    suspected: HashSet<Construct>,
    /// Until then nothing is learnt, which spares other compilers the time.
    has_declined: bool,
}

fn constructs(module: &Module) -> impl Iterator<Item = Construct> {
    module.functions.values().flat_map(|function| {
        let params = function.signature().params.iter().map(|param| (None, Some(param.ty)));
        let ops = function.all_ops().flat_map(|(inst, op)| {
            let operand = op.operands().next().map(|first| function.ty(first));
            let (name, result) = (Some(op.name()), Some(function.ty(inst)));
            [(name, None), (name, result), (name, operand), (None, result), (None, operand)]
        });
        params.chain(ops)
    })
}

impl DeclinePredictor {
    pub(super) fn expects_decline(&self, module: &Module) -> bool {
        !self.suspected.is_empty()
            && constructs(module).any(|construct| self.suspected.contains(&construct))
    }

    pub(super) fn learn_accepted(&mut self, module: &Module) {
        for construct in constructs(module).take_while(|_| self.has_declined) {
            self.suspected.remove(&construct);
            self.accepted.insert(construct);
        }
    }

    /// `is_alone`: whether the module is one test's.
    pub(super) fn learn_declined(&mut self, module: &Module, is_alone: bool) {
        self.has_declined = true;
        if is_alone && !self.expects_decline(module) {
            self.suspected
                .extend(constructs(module).filter(|construct| !self.accepted.contains(construct)));
        }
    }
}
