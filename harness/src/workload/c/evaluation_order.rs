//! Finds expressions whose operands may be evaluated in either order, with different results.
//!
//! In clang's unoptimized IR, a value is used only within its own expression. So the operands of
//! one instruction are unsequenced, and it matters if one changes what another uses.

use std::collections::{HashMap, HashSet};

use foldcheck_ir::{Func, Function, Module, Op, Origins, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    None,
    Reads,
    Writes,
}

/// The allocas of a function that only its own loads and stores reach.
fn private_allocas(function: &Function, origins: &Origins<'_>) -> HashSet<Value> {
    let allocas = function.all_ops().filter(|(_, op)| matches!(op, Op::Alloca { .. }));
    let mut private = HashSet::from_iter(allocas.map(|(inst, _)| inst));
    for (_, op) in function.all_ops() {
        let escaping = match *op {
            Op::Store { value, .. } => vec![value],
            Op::Call { .. } | Op::Cast { .. } | Op::Phi { .. } | Op::Select { .. } => {
                op.operands().collect()
            }
            _ => Vec::new(),
        };
        escaping.into_iter().for_each(|value| _ = private.remove(&origins.of(value).base));
    }
    private
}

struct Analysis<'a> {
    module: &'a Module,
    /// What a call does to its caller's memory.
    of_calls: HashMap<Func, Effect>,
}

impl Analysis<'_> {
    /// `is_own` says whether a pointer leads to what nothing else can see.
    fn of_op(&self, op: &Op, is_own: impl Fn(Value) -> bool) -> Effect {
        match *op {
            _ if op.is_volatile() => Effect::Writes,
            Op::Call { callee, .. } => self.of_calls[&callee],
            Op::Load { address, .. } if !is_own(address) => Effect::Reads,
            Op::Store { address: dest, .. }
            | Op::MemSet { dest, .. }
            | Op::MemCopy { dest, .. }
                if !is_own(dest) =>
            {
                Effect::Writes
            }
            Op::MemCopy { source, .. } if !is_own(source) => Effect::Reads,
            Op::Atomic { .. } => Effect::Writes,
            _ => Effect::None,
        }
    }

    fn of_call(&self, function: &Function) -> Effect {
        if function.is_declaration() {
            return Effect::Writes;
        }
        let origins = Origins::new(function);
        let is_own =
            |pointer| matches!(function.op(origins.of(pointer).base), Some(Op::Alloca { .. }));
        function.all_ops().map(|(_, op)| self.of_op(op, is_own)).max().unwrap_or(Effect::None)
    }

    fn has_conflict(&self, function: &Function) -> bool {
        let origins = Origins::new(function);
        let private = private_allocas(function, &origins);
        // The instructions with an effect that each value is computed from.
        let mut sources = HashMap::<Value, HashMap<Value, Effect>>::new();
        for (inst, op) in function.all_ops() {
            let mut parts = Vec::from_iter(op.operands());
            if let Op::Phi { incoming } = op {
                let earlier = function.blocks().iter().filter(|&&block| {
                    let successors = function.terminator(block).successors();
                    incoming.iter().any(|(from, _)| *from == block || successors.contains(from))
                });
                parts.extend(earlier.filter_map(|&block| function.terminator(block).operand()));
            }
            let parts = Vec::from_iter(parts.iter().filter_map(|part| sources.get(part)));
            let conflicts = |ours: &HashMap<Value, Effect>, theirs: &HashMap<Value, Effect>| {
                ours.iter()
                    .any(|(it, effect)| *effect == Effect::Writes && !theirs.contains_key(it))
                    && theirs.keys().any(|it| !ours.contains_key(it))
            };
            // `?:`, `&&` and `||` have their order.
            let is_ordered = matches!(op, Op::Phi { .. } | Op::Select { .. });
            if !is_ordered
                && parts.iter().any(|ours| parts.iter().any(|theirs| conflicts(ours, theirs)))
            {
                return true;
            }
            let mut all =
                HashMap::from_iter(parts.into_iter().flatten().map(|(it, effect)| (*it, *effect)));
            let own = self.of_op(op, |pointer| private.contains(&origins.of(pointer).base));
            all.extend((own != Effect::None).then_some((inst, own)));
            if !all.is_empty() {
                sources.insert(inst, all);
            }
        }
        false
    }
}

/// The first function of a module that has such an expression.
pub(super) fn first_dependent(module: &Module) -> Option<&Function> {
    let mut analysis = Analysis {
        module,
        of_calls: module.functions.keys().map(|it| (it, Effect::None)).collect(),
    };
    loop {
        let functions = analysis.module.functions.iter();
        let next = HashMap::from_iter(
            functions.map(|(func, function)| (func, analysis.of_call(function))),
        );
        if std::mem::replace(&mut analysis.of_calls, next) == analysis.of_calls {
            return module
                .functions
                .values()
                .find(|it| !it.is_declaration() && analysis.has_conflict(it));
        }
    }
}
