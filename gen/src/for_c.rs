//! Makes a program one that C can say, and that most inputs leave defined under C's rules.

use foldcheck_ir::{
    BinaryOp, Extension, Flags, Func, Function, Holder, Interpreter, Op, Origins, Param, Program,
    Rng, SPELLING_ATTRIBUTE, Type, Value,
};

use crate::choices::RECORD_BYTES;
use crate::inputs::InputSampler;
use crate::{Config, Feature};

/// A bit for each trial run.
type Runs = u32;
const TRIALS: u32 = 24;
/// Signed arithmetic may cost a program so many of its trial runs.
const MOST_OVERFLOWS: u32 = TRIALS / 3;

/// Takes out what C lacks, and says whether the rest can be written and run as C.
pub(crate) fn adapt(program: &mut Program, config: &Config) -> bool {
    program.module.functions.values_mut().for_each(simplify);
    program.module.is_strict = true;
    let is_enough = |kept: u32| 4 * kept >= TRIALS;
    let mut kept = 0;
    program.module.to_c(config.features.c_dialect()).is_ok() && {
        trial_runs(program, config, |_, _| {
            kept += 1;
            !is_enough(kept)
        });
        is_enough(kept)
    }
}

/// Shows `watch` each run whose input is kept, for as long as it asks for more.
fn trial_runs(
    program: &Program,
    config: &Config,
    mut watch: impl FnMut(&Interpreter<'_>, u32) -> bool,
) {
    let (mut interpreter, mut rng) = (Interpreter::new(program), Rng::new(0));
    let sampler = InputSampler::new(program, config.features, config.region_bytes as usize);
    for run in 0..TRIALS {
        if interpreter.try_input(&sampler.next(&mut rng, &[])).is_ok() && !watch(&interpreter, run)
        {
            return;
        }
    }
}

/// As C passes a value of its type.
fn extended(param: Param) -> Param {
    let extension = match (param.ty, param.extension) {
        (Type::I1, _) | (Type::I8, Extension::None) => Extension::Zero,
        (Type::I16, Extension::None) => Extension::Sign,
        (_, extension) => extension,
    };
    Param { extension, ..param }
}

fn simplify(function: &mut Function) {
    for index in 0..function.params().len() {
        function.set_param(index, extended(function.signature().params[index]));
    }
    function.set_result(extended(function.signature().result));
    if function.is_declaration() {
        return;
    }
    let origins = Origins::new(function);
    let is_in_object = |pointer| {
        let base = origins.of(pointer).base;
        function.as_bits(base).is_none() && !matches!(function.op(base), Some(Op::Cast { .. }))
    };
    let simplified = Vec::from_iter(function.all_ops().map(|(inst, op)| {
        let mut op = op.clone();
        let is_inside = matches!(op, Op::Gep { base, .. } if is_in_object(base));
        op.flags_mut()
            .into_iter()
            .for_each(|flags| *flags = if is_inside { Flags::INBOUNDS } else { Flags::NONE });
        let ty =
            if let Op::Store { value, .. } = op { function.ty(value) } else { function.ty(inst) };
        if let Op::Load { volatile, align, .. } | Op::Store { volatile, align, .. } = &mut op {
            *volatile &= ty.is_scalar() && *align >= ty.align();
        }
        (inst, op)
    }));
    for (inst, op) in simplified {
        function.op_mut(inst).into_iter().for_each(|old| *old = op.clone());
    }
}

/// Chooses how a finished program is spelled, which of its arithmetic is signed, and which of its
/// pointers are `restrict`. `bytes` are those that it was built from.
pub(crate) fn decorate(program: &mut Program, bytes: &[u8], config: &Config) {
    let mix = |seed: u64, &byte: &u8| Rng::stream(seed, byte.into()).bits();
    let mut rng = Rng::new(bytes.iter().take(RECORD_BYTES).fold(0, mix));
    let signed_percent = [0, 50, 100, 100][rng.below(4)];
    if config.features.has(Feature::PoisonFlags) {
        let mut lost: Runs = 0;
        for (func, inst, overflows) in arithmetic(program, config) {
            let function = &mut program.module.functions[func];
            if let Some(flags) = function.op_mut(inst).and_then(Op::flags_mut)
                && rng.below(100) < signed_percent
                && (lost | overflows).count_ones() <= MOST_OVERFLOWS
            {
                (*flags, lost) = (Flags::NSW, lost | overflows);
            }
        }
    }
    if config.features.has(Feature::Attributes) && rng.one_in(3) {
        let entry = program.function_mut();
        for param in entry.params().to_vec() {
            if entry.ty(param) == Type::PTR {
                entry
                    .promises_mut(Holder::Param(param))
                    .into_iter()
                    .for_each(|it| it.noalias = true);
            }
        }
    }
    for function in program.module.functions.values_mut().filter(|it| !it.is_declaration()) {
        function.attributes.set(SPELLING_ATTRIBUTE, &rng.below(1 << 12).to_string());
    }
}

/// Each operation that could be signed, with the trial runs in which it would overflow.
fn arithmetic(program: &Program, config: &Config) -> Vec<(Func, Value, Runs)> {
    let functions = &program.module.functions;
    let mut found = Vec::from_iter(functions.iter().flat_map(|(func, function)| {
        let may_be_signed = move |(inst, op): &(Value, &Op)| {
            let ty = function.ty(*inst);
            matches!(op, Op::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, .. })
                && ty.width().bits() >= if ty.is_vector() { 8 } else { 32 }
        };
        function.all_ops().filter(may_be_signed).map(move |(inst, _)| (func, inst, 0))
    }));
    trial_runs(program, config, |interpreter, run| {
        for (func, inst, runs) in &mut found {
            *runs |= Runs::from(overflows(interpreter, *func, &functions[*func], *inst)) << run;
        }
        true
    });
    found
}

/// Whether an operation, the last time that it ran, may have overflowed as a signed one.
fn overflows(interpreter: &Interpreter<'_>, func: Func, function: &Function, inst: Value) -> bool {
    let Some(&Op::Binary { op, lhs, rhs, .. }) = function.op(inst) else { return false };
    let [Some(_), Some(lhs), Some(rhs)] =
        [inst, lhs, rhs].map(|it| interpreter.last_value(func, it))
    else {
        return false;
    };
    let width = function.ty(inst).width();
    lhs.iter().zip(rhs).any(|(lhs, rhs)| {
        let Some((a, b)) = lhs.as_exact().zip(rhs.as_exact()) else { return true };
        let (a, b) = (width.signed(a), width.signed(b));
        let exact = if op == BinaryOp::Add {
            a + b
        } else if op == BinaryOp::Sub {
            a - b
        } else {
            a * b
        };
        width.signed(exact as u128 & width.mask()) != exact
    })
}
