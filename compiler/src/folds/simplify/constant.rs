//! Constant folding, by running the one instruction in the interpreter.
//!
//! So the LangRef is implemented only once. A campaign still finds a mistake in the interpreter,
//! since the baseline computes the same instruction on the emulated processor.

use foldcheck_ir::{
    Constant, Element, Function, Input, Interpreter, Module, Op, Program, Signature, Terminator,
    Type,
};

use super::{Found, Rule, Simplifier};

impl Simplifier<'_> {
    pub(super) fn fold_constants(&mut self, ty: Type, op: &Op) -> Found {
        let spreads_poison = matches!(
            op,
            Op::Binary { .. }
                | Op::FNeg { .. }
                | Op::ICmp { .. }
                | Op::FCmp { .. }
                | Op::Cast { .. }
        );
        if spreads_poison && op.operands().any(|operand| self.is_poison(operand)) {
            return Some((Rule::PoisonOperand, self.function.constant(ty, Constant::POISON)));
        }
        let is_number = |operand| {
            self.function.as_constant(operand).is_some_and(|constant| constant.lane(0).is_some())
        };
        if !op.is_pure() || !op.operands().all(is_number) {
            return None;
        }
        let constant = evaluate(self.function, ty, op.clone())?;
        Some((Rule::ConstantFold, self.function.constant(ty, constant)))
    }
}

fn evaluate(source: &Function, ty: Type, mut op: Op) -> Option<Constant> {
    let mut function = Function::new("", Signature::new([], ty.into()));
    for operand in op.operands_mut() {
        *operand = function.constant(source.ty(*operand), source.as_constant(*operand)?.clone());
    }
    let block = function.add_block();
    let result = function.push(block, ty, op);
    *function.terminator_mut(block) = Terminator::Return(Some(result));
    let mut module = Module::default();
    let entry = module.functions.push(function);
    let behaviour = Interpreter::new(&Program::new(module, entry))
        .run(&Input::default())
        .ok()
        .filter(|run| !run.approximate)?;
    let lanes =
        behaviour.result.iter().zip(ty.lanes()).map(|(lane, scalar)| match lane.as_exact() {
            Some(bits) => Some(Element::Bits(bits)),
            None if lane.is_poison() => Some(Element::Poison),
            None => lane.is_any_nan().then(|| Element::Bits(super::float::quiet_nan(scalar))),
        });
    Some(Constant::from_lanes(lanes.collect::<Option<Vec<_>>>()?))
}
