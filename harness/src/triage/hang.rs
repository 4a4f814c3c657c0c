//! Hangs of a compiler, on which each question can take the whole time limit.

use std::collections::BTreeSet;
use std::time::Duration;

use foldcheck_ir::{Constant, Def, Op, Program, verify};

use crate::error::Error;
use crate::finding::{Finding, Kind};
use crate::oracle::{Build, Oracle, Test, Verdict};

/// Ample for one function, unless the compiler hangs on it.
const SHORT_LIMIT: Duration = Duration::from_secs(1);

/// The build that triage puts its many questions to. For a hang it has a short time limit.
pub(super) fn for_questions(build: &Build, hit: &Finding) -> Build {
    let mut build = build.clone();
    if hit.kind == Kind::CompilerTimeout {
        build.setup.timeout = build.setup.timeout.min(SHORT_LIMIT);
    }
    build
}

fn opcodes(program: &Program) -> BTreeSet<&'static str> {
    let ops = program.module.functions.values().flat_map(|function| function.all_ops());
    ops.map(|(_, op)| op.name()).collect()
}

/// Whether a test has every opcode of a known hang's reproducer, and compiles in time without them.
pub(super) fn is_repeat(
    oracle: &mut Oracle,
    build: &Build,
    test: &Test,
    known: &Finding,
) -> Result<bool, Error> {
    let needed = known.reproducer().parse().map(|program| opcodes(&program)).unwrap_or_default();
    if needed.is_empty() || !needed.is_subset(&opcodes(&test.program)) {
        return Ok(false);
    }
    let program = without(&test.program, &needed);
    Ok(verify(&program.module).is_ok()
        && matches!(oracle.judge_alone(build, &Test::new(program, Vec::new()))?, Verdict::Right))
}

/// Each such instruction gives way to an operand where it can, so that the rest does not fold away.
fn without(program: &Program, opcodes: &BTreeSet<&str>) -> Program {
    let mut program = program.clone();
    for function in program.module.functions.values_mut() {
        for block in function.blocks().to_vec() {
            for inst in function.insts(block).to_vec() {
                let Some(op) = function.op(inst).filter(|op| opcodes.contains(op.name())) else {
                    continue;
                };
                let (ty, is_phi) = (function.ty(inst), matches!(op, Op::Phi { .. }));
                let stand_in = op.operands().find(|&operand| function.ty(operand) == ty && !is_phi);
                match stand_in {
                    Some(value) => function.redefine(inst, ty, Def::Op(Op::Freeze { value })),
                    None => {
                        function.redefine(inst, ty, Def::Constant(Constant::ZERO));
                        function.insts_mut(block).retain(|&other| other != inst);
                    }
                }
            }
        }
    }
    program
}
