//! Makes a condition that always went one way go both.
//!
//! It prefers the smallest change, which leaves the condition nearly always true or false. That is
//! where a compiler's reasoning about ranges and known bits goes wrong.

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{
    BinaryOp, FloatPredicate, Func, Function, IntPredicate, Interpreter, Op, Program, Rng, Scalar,
    Type, Value,
};

use super::Adjustment;

use crate::inputs::{input_dependent, is_excluded};
use crate::{Config, Features};

/// A condition, and what a compare's operands have been.
pub(super) struct WatchedCondition {
    func: Func,
    condition: Value,
    adjustment: Adjustment,
    operands: Option<[Value; 2]>,
    samples: Vec<[u128; 2]>,
    /// The one way that it has gone.
    outcome: Option<bool>,
}

impl WatchedCondition {
    /// The conditions that depend on the input. The others are left for the compiler to fold.
    pub(super) fn all(
        program: &Program,
        allowed: &SecondaryMap<Func, Vec<(Value, Adjustment)>>,
    ) -> Vec<Self> {
        let mut watched = Vec::new();
        for (func, conditions) in allowed.iter().filter(|(_, conditions)| !conditions.is_empty()) {
            let function = &program.module.functions[func];
            let depends = input_dependent(function);
            watched.extend(conditions.iter().filter(|(value, _)| depends[*value]).map(
                |&(condition, adjustment)| {
                    let operands = function.op(condition).and_then(compared);
                    Self {
                        func,
                        condition,
                        adjustment,
                        operands,
                        samples: Vec::new(),
                        outcome: None,
                    }
                },
            ));
        }
        watched
    }

    pub(super) fn is_stuck_after(&mut self, interpreter: &Interpreter<'_>, run: usize) -> bool {
        let seen = interpreter.seen_bools(self.func, self.condition);
        self.outcome = (seen.was_false || seen.was_true).then_some(seen.was_true);
        let bits = |value| {
            let lanes = interpreter.last_value(self.func, value)?;
            let lane = lanes[run % lanes.len()];
            lane.as_exact().or(lane.is_any_nan().then_some(lane.known_bits() | 1))
        };
        if let Some([lhs, rhs]) = self.operands.filter(|_| bits(self.condition).is_some()) {
            self.samples.extend(bits(lhs).zip(bits(rhs)).map(<[u128; 2]>::from));
        }
        !(seen.was_false && seen.was_true)
    }

    /// Says whether it changed the program.
    pub(super) fn adjust(&self, program: &mut Program, config: &Config, rng: &mut Rng) -> bool {
        let function = &mut program.module.functions[self.func];
        match (self.outcome, self.adjustment) {
            (None, _) => false,
            (Some(outcome), Adjustment::Drop) => {
                let constant = function.bits(function.ty(self.condition), outcome.into());
                function.map_uses(|value| if value == self.condition { constant } else { value });
                true
            }
            (Some(_), Adjustment::Change) => {
                self.move_constant(function, config.features, rng)
                    || self.change_predicate(function, rng)
                    || self.mix_in_param(program, config, rng)
            }
        }
    }

    /// Whether the samples fall on both sides of a compare.
    fn splits(&self, op: &Op, scalar: Scalar, operands: impl Fn([u128; 2]) -> [u128; 2]) -> bool {
        let number = |bits| scalar.float_value(bits).unwrap_or_default();
        let mut answers = self.samples.iter().map(|&sample| {
            let [a, b] = operands(sample);
            if let Op::ICmp { predicate, .. } = op {
                predicate.holds(scalar.width(), a, b)
            } else {
                matches!(op, Op::FCmp { predicate, .. } if predicate.holds(number(a), number(b)))
            }
        });
        answers.next().is_some_and(|first| answers.any(|other| other != first))
    }

    /// Replaces a constant operand by a sample of the other, such that the compare goes both ways.
    fn move_constant(&self, function: &mut Function, features: Features, rng: &mut Rng) -> bool {
        let (Some(operands), Some(op)) = (self.operands, function.op(self.condition)) else {
            return false;
        };
        let Some(side) = operands.iter().position(|&value| function.as_constant(value).is_some())
        else {
            return false;
        };
        let ty = function.ty(operands[side]);
        let (old, wants_nearest) = (function.as_bits(operands[side]), rng.one_in(2));
        let mut candidates: Vec<u128> =
            self.samples.iter().map(|sample| sample[1 - side]).collect();
        if let Some(old) = old.filter(|_| wants_nearest) {
            candidates
                .sort_by_key(|&bits| ty.width().signed(bits.wrapping_sub(old)).unsigned_abs());
        }
        let found = candidates.into_iter().find(|&bits| {
            let moved = |mut sample: [u128; 2]| {
                sample[side] = bits;
                sample
            };
            !is_excluded(features, ty.element(), bits) && self.splits(op, ty.element(), moved)
        });
        let Some(bits) = found else { return false };
        let constant = function.bits(ty, bits);
        set_operand(function, self.condition, side, constant);
        true
    }

    fn change_predicate(&self, function: &mut Function, rng: &mut Rng) -> bool {
        let (Some([lhs, _]), Some(op)) = (self.operands, function.op(self.condition)) else {
            return false;
        };
        let start = rng.below(FloatPredicate::ALL.len() * IntPredicate::ALL.len());
        let mut variants = (start..start + FloatPredicate::ALL.len()).map(|index| {
            let mut variant = op.clone();
            if let Op::ICmp { predicate, .. } = &mut variant {
                *predicate = IntPredicate::ALL[index % IntPredicate::ALL.len()];
            } else if let Op::FCmp { predicate, .. } = &mut variant {
                *predicate = FloatPredicate::ALL[index % FloatPredicate::ALL.len()];
            }
            variant
        });
        let scalar = function.ty(lhs).element();
        let found = variants.find(|variant| self.splits(variant, scalar, |sample| sample));
        found.zip(function.op_mut(self.condition)).map(|(new, old)| *old = new).is_some()
    }

    /// Brings a new parameter into an operand.
    fn mix_in_param(&self, program: &mut Program, config: &Config, rng: &mut Rng) -> bool {
        let function = &program.module.functions[self.func];
        let user = if let Some(&Op::ExtractValue { aggregate, .. }) = function.op(self.condition) {
            aggregate
        } else {
            self.condition
        };
        let operands: Vec<Value> = function.op(user).into_iter().flat_map(Op::operands).collect();
        // A constant is replaced first, since it may decide the condition by itself.
        let position = operands.iter().position(|&operand| function.as_constant(operand).is_some());
        let position = position.unwrap_or_else(|| rng.below(operands.len()));
        let (old, ty) = (operands[position], function.ty(operands[position]));
        let Some(param) = new_param(program, config, self.func, ty, rng) else { return false };
        let function = &mut program.module.functions[self.func];
        let is_needed =
            function.op(old).is_some() && function.uses().filter(|&v| v == old).count() == 1;
        let new = if is_needed {
            let ops = match ty.is_float() {
                true => [BinaryOp::FAdd, BinaryOp::FSub, BinaryOp::FMul],
                false => [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Xor],
            };
            insert_before(function, user, ty, Op::binary(ops[rng.below(ops.len())], old, param))
        } else {
            param
        };
        set_operand(function, user, position, new);
        true
    }
}

/// The operands of a compare.
fn compared(op: &Op) -> Option<[Value; 2]> {
    let (Op::ICmp { lhs, rhs, .. } | Op::FCmp { lhs, rhs, .. }) = *op else { return None };
    Some([lhs, rhs])
}

fn set_operand(function: &mut Function, user: Value, position: usize, value: Value) {
    let operand = function.op_mut(user).and_then(|op| op.operands_mut().nth(position));
    operand.into_iter().for_each(|operand| *operand = value);
}

fn insert_before(function: &mut Function, user: Value, ty: Type, op: Op) -> Value {
    let value = function.create(ty, op);
    for block in function.blocks().to_vec() {
        if let Some(index) = function.insts(block).iter().position(|&inst| inst == user) {
            function.insts_mut(block).insert(index, value);
        }
    }
    value
}

/// A helper's new parameter is handed down from the entry, which is its only caller.
fn new_param(
    program: &mut Program,
    config: &Config,
    func: Func,
    ty: Type,
    rng: &mut Rng,
) -> Option<Value> {
    if !config.passes(ty) {
        return None;
    }
    let entry = program.function_mut();
    let outer = if entry.params().len() < config.max_tuned_params as usize {
        entry.add_param(ty.into())
    } else {
        let fitting: Vec<Value> =
            entry.params().iter().copied().filter(|&param| entry.ty(param) == ty).collect();
        *rng.pick(&fitting)?
    };
    if func == program.entry {
        return Some(outer);
    }
    let entry = program.function_mut();
    for value in entry.values() {
        if let Some(Op::Call { callee, args, .. }) = entry.op_mut(value)
            && *callee == func
        {
            args.push(outer);
        }
    }
    Some(program.module.functions[func].add_param(ty.into()))
}
