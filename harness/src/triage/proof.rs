//! Tests that identify a bug in any program, so that its hits need no reduction.

use foldcheck_arch::VectorPassing;
use foldcheck_ir::{
    BinaryOp, Block, Case, Def, FloatPredicate, Function, Interpreter, Intrinsic, Op, Scalar, Type,
    Value,
};
use foldcheck_toolchain::Rewrite;
use foldcheck_toolchain::listing::Language;

use super::{evidence, inquire};
use crate::error::Error;
use crate::finding::{Proof, Symptom};
use crate::oracle::{Build, Oracle, Test, Verdict};

/// The proof, and the build that has this bug alone if there is one.
pub(super) fn find(
    oracle: &mut Oracle,
    build: &Build,
    test: &Test,
    symptom: &Symptom,
) -> Result<(Option<Proof>, Option<Build>), Error> {
    let isolated = inquire(oracle, build, test, symptom, |inquiry| build.subject.isolate(inquiry))?;
    Ok(match isolated {
        Some(it) => (Some(Proof::Fault(it.fault)), Some(build.variant(it.build))),
        None => (is_neon_flush(oracle, build, test)?.then_some(Proof::NeonFlush), None),
    })
}

/// Which instructions on vectors of floats are taken to flush.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flushing {
    Arithmetic,
    /// Also a `select`, which may become a `vmin` or a `vmax`.
    AndSelects,
    /// Also an `fdiv`, which may become a multiplication.
    AndDivisions,
}

impl Flushing {
    fn includes(self, op: &Op) -> bool {
        use BinaryOp::{FAdd, FDiv, FMul, FSub};
        matches!(op, Op::Binary { op: FAdd | FSub | FMul, .. } | Op::FCmp { .. })
            || matches!(op, Op::Intrinsic { intrinsic, .. } if intrinsic.family() == foldcheck_ir::Family::Math)
            || match self {
                Self::Arithmetic => false,
                Self::AndSelects => matches!(op, Op::Select { .. }),
                Self::AndDivisions => matches!(op, Op::Binary { op: FDiv, .. }),
            }
    }
}

/// Whether the code is right if the program is read as NEON or MVE would run it.
fn is_neon_flush(oracle: &mut Oracle, build: &Build, test: &Test) -> Result<bool, Error> {
    let target = build.target_for(&test.program.module);
    let has_unit =
        target.is_ok_and(|it| VectorPassing::with(it.features) != VectorPassing::Unspecified);
    let Some(case) = test.cases.first().filter(|_| has_unit) else { return Ok(false) };
    let mut tried = vec![test.program.to_string()];
    for flushing in [Flushing::Arithmetic, Flushing::AndSelects, Flushing::AndDivisions] {
        let mut program = test.program.clone();
        program.module.functions.values_mut().for_each(|function| flush(function, flushing));
        let is_other = !tried.contains(&program.to_string());
        tried.push(program.to_string());
        if is_other && let Ok(case) = Case::new(&mut Interpreter::new(&program), case.input.clone())
        {
            let mut reread = Test::new(test.program.clone(), vec![case]);
            // Else the case would be made again, as the program has it.
            reread.program.module.is_strict |= build.takes_c();
            if matches!(oracle.judge_alone(build, &reread)?, Verdict::Right) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The first instruction of a test's code that may flush.
pub(super) fn first_flush(build: &Build, test: &Test) -> Result<Option<Rewrite>, Error> {
    let is_neon_float = |line: &&str| {
        let (mnemonic, operands) = line.split_once(' ').unwrap_or_default();
        mnemonic.ends_with(".f32")
            && operands.starts_with(['d', 'q'])
            && !mnemonic.starts_with("vmov")
            && !mnemonic.starts_with("vcvt")
    };
    let code = evidence::code(build, test)?.unwrap_or_default();
    let mut instructions = code.lines().filter_map(|line| Some(line.split_once(':')?.1.trim()));
    Ok(instructions.find(is_neon_float).map(|instruction| Rewrite {
        step: "instruction selection".to_owned(),
        language: Language::Assembly,
        before: Vec::new(),
        after: vec![instruction.to_owned()],
    }))
}

fn is_float_vector(ty: Type) -> bool {
    ty.is_vector() && ty.element() == Scalar::Float
}

/// Puts a flush on the operands and the result of each such instruction.
fn flush(function: &mut Function, flushing: Flushing) {
    for block in function.blocks().to_vec() {
        for inst in std::mem::take(function.insts_mut(block)) {
            let flushes = |op: &&Op| {
                flushing.includes(op)
                    && op.operands().any(|operand| is_float_vector(function.ty(operand)))
            };
            if let Some(mut op) = function.op(inst).filter(flushes).cloned() {
                for operand in op
                    .operands_mut()
                    .filter(|it| is_float_vector(function.ty(**it)))
                    .collect::<Vec<_>>()
                {
                    let flushed = flushed(function, block, *operand);
                    *operand = function.push(block, function.ty(*operand), flushed);
                }
                let ty = function.ty(inst);
                if is_float_vector(ty) {
                    let exact = function.push(block, ty, op);
                    op = flushed(function, block, exact);
                }
                function.redefine(inst, ty, Def::Op(op));
            }
            function.insts_mut(block).push(inst);
        }
    }
}

/// The `select` between a value and, if it is subnormal, the zero of its sign.
fn flushed(function: &mut Function, block: Block, value: Value) -> Op {
    let ty = function.ty(value);
    let [zero, least_normal] =
        [0.0, f32::MIN_POSITIVE].map(|it| function.bits(ty, it.to_bits().into()));
    let call = |intrinsic, args: &[Value]| Op::Intrinsic { intrinsic, args: args.into() };
    let magnitude = function.push(block, ty, call(Intrinsic::Fabs, &[value]));
    let is_small = Op::fcmp(FloatPredicate::Olt, magnitude, least_normal);
    let is_small = function.push(block, ty.with_element(Scalar::I1), is_small);
    let zero = function.push(block, ty, call(Intrinsic::Copysign, &[zero, value]));
    Op::select(is_small, zero, value)
}
