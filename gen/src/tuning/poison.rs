//! Removes the sources of poison that nearly every input triggers.

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{Constant, Flags, Func, Function, Interpreter, Op, Program, Value};

/// A poison flag stays if the result is defined in one run in this many.
const RUNS_PER_KEPT_PROMISE: i32 = 5;

pub(super) struct PoisonSources {
    /// For each instruction, a score that is positive if its result was too often unspecified.
    balances: SecondaryMap<Func, SecondaryMap<Value, i32>>,
    /// In the last round an instruction counts even if an operand was already unspecified.
    is_last_round: bool,
}

impl PoisonSources {
    pub(super) fn new(is_last_round: bool) -> Self {
        Self { balances: SecondaryMap::new(), is_last_round }
    }

    pub(super) fn record(&mut self, program: &Program, interpreter: &Interpreter<'_>) {
        for (func, function) in program.module.functions.iter() {
            let is_unspecified = |value| match interpreter.last_value(func, value) {
                Some(lanes @ [_, ..]) => Some(!lanes.iter().any(|lane| lane.has_known_bits())),
                _ => None,
            };
            let has_unspecified_result =
                |operand| function.op(operand).is_some() && is_unspecified(operand) == Some(true);
            for (inst, op) in function.all_ops() {
                self.balances[func][inst] += match is_unspecified(inst) {
                    Some(false) => 1 - RUNS_PER_KEPT_PROMISE,
                    Some(true)
                        if self.is_last_round || !op.operands().any(has_unspecified_result) =>
                    {
                        1
                    }
                    _ => 0,
                };
            }
        }
    }

    /// Says whether that changed anything.
    pub(super) fn remove_sources(&self, program: &mut Program) -> bool {
        let mut has_changed = false;
        for (func, balances) in self.balances.iter() {
            for (inst, _) in balances.iter().filter(|(_, balance)| **balance > 0) {
                has_changed |= make_defined(&mut program.module.functions[func], inst);
            }
        }
        has_changed
    }
}

fn make_defined(function: &mut Function, inst: Value) -> bool {
    let Some(mut op) = function.op(inst).cloned() else { return false };
    op.flags_mut().into_iter().for_each(|flags| *flags = Flags::NONE);
    let has_kept_flags = function.op(inst) == Some(&op);
    // A shift's unmasked amount, or an intrinsic's poison flag.
    let culprit = if let Op::Binary { op, rhs, .. } = op {
        (op.is_shift() && has_kept_flags).then_some(rhs)
    } else if let Op::Intrinsic { intrinsic, ref args } = op {
        intrinsic.has_poison_flag().then(|| args[intrinsic.arity()])
    } else {
        None
    };
    for operand in op.operands_mut() {
        let constant = function.as_constant(*operand);
        if constant == Some(&Constant::POISON)
            || constant == Some(&Constant::UNDEF)
            || Some(*operand) == culprit
        {
            *operand = function.bits(function.ty(*operand), 0);
        }
    }
    function.op_mut(inst).is_some_and(|old| std::mem::replace(old, op) != *old)
}
