//! Runs the IR passes that a compiler exposes, and checks the IR after each.
//!
//! A binary cannot show these: poison is just some value there, and the back end may well compile
//! IR that is invalid or larger than it was.

use std::borrow::Cow;

use foldcheck_ir::{
    Behaviour, Call, Dropped, Interpreter, Lane, Module, Program, Snapshot, VolatileAccess,
    VolatileEffect, verify,
};
use foldcheck_toolchain::{IrPass, RuleCounts};

use super::{PreparedTest, Test, Verdict};
use crate::finding::{Kind, Symptom};

/// The module after the IR passes, or what is wrong after the first that breaks a rule.
pub(super) fn apply<'a>(
    passes: &[IrPass],
    prepared: &'a PreparedTest<'_>,
    fired: &mut RuleCounts,
) -> Result<Cow<'a, Module>, Verdict> {
    if passes.is_empty() {
        return Ok(Cow::Borrowed(&prepared.source.module));
    }
    let test = &*prepared.test;
    let mut program = Program::new(prepared.source.module.clone(), test.program.entry);
    // What each input gave before this pass, once an earlier one has changed the program.
    let mut before: Vec<Option<Behaviour>> = vec![None; test.cases.len()];
    for pass in passes {
        let size = program.module.instruction_count();
        if !pass.run(&mut program.module, fired)? {
            continue;
        }
        let wrong = |case, kind, expected: String, actual: String| {
            Err(Verdict::Wrong(
                case,
                Symptom::new(kind, format_args!("the IR after {pass}"), expected, actual).into(),
            ))
        };
        if let Err(error) = verify(&program.module) {
            return wrong(
                None,
                Kind::InvalidIr,
                "valid IR".to_owned(),
                format!("at {}: {}", error.place, error.message),
            );
        }
        let grown = program.module.instruction_count();
        if grown > size && !pass.may_add_instructions() {
            return wrong(
                None,
                Kind::CodeGrowth,
                format!("at most {size} instructions"),
                format!("{grown} instructions"),
            );
        }
        if let Some((case, what)) = first_more_poisonous(&program, test, &mut before) {
            return wrong(
                Some(case),
                Kind::MorePoison,
                "nothing less defined than before".to_owned(),
                what,
            );
        }
    }
    Ok(Cow::Owned(program.module))
}

/// The first input on which `program` is less defined than `before`, which it brings up to date.
fn first_more_poisonous(
    program: &Program,
    test: &Test,
    before: &mut [Option<Behaviour>],
) -> Option<(usize, String)> {
    let mut interpreter = Interpreter::new(program);
    test.cases.iter().zip(before).enumerate().find_map(|(index, (case, before))| {
        let old = before.as_ref().unwrap_or(&case.expected);
        match interpreter.run(&case.input) {
            Err(undefined @ Dropped::Undefined(_))
                if !interpreter.was_approximate()
                    && first_other_answer(&old.calls, interpreter.calls_before_drop())
                        .is_none()
                    && have_same_readings(&old.volatile, interpreter.volatile_before_drop()) =>
            {
                Some((index, undefined.to_string()))
            }
            Err(_) => None,
            Ok(new) => {
                let place = new_poison(old, &new).filter(|_| {
                    !new.approximate && have_same_readings(&old.volatile, &new.volatile)
                });
                *before = Some(new);
                Some((index, format!("poison in {}", place?)))
            }
        }
    })
}

/// The first call that the stand-in for a declared function answers differently.
///
/// What it overwrites depends on how memory was written, which a right fold changes when it turns
/// poison into a value. From there on the two runs have, in effect, different inputs.
pub(super) fn first_other_answer(before: &[Call], after: &[Call]) -> Option<usize> {
    before
        .iter()
        .zip(after)
        .position(|(old, new)| old.writes != new.writes || old.reply != new.reply)
}

/// Whether memory takes a reading depends on the plain loads of it, which a right fold may remove.
pub(super) fn have_same_readings(before: &[VolatileAccess], after: &[VolatileAccess]) -> bool {
    let is_load = |access: &VolatileAccess| matches!(access.effect, VolatileEffect::Load { .. });
    before.iter().zip(after).all(|(old, new)| !is_load(old) || old.effect == new.effect)
}

pub(super) fn new_poison(before: &Behaviour, after: &Behaviour) -> Option<&'static str> {
    let in_lanes = |before: &[Lane], after: &[Lane]| {
        before.iter().zip(after).any(|(old, new)| new.is_poison() && !old.is_poison())
    };
    let in_bytes = |before: &Snapshot, after: &Snapshot| after.has_more_poison_than(before);
    let parting = first_other_answer(&before.calls, &after.calls);
    let comparable = parting.map_or(usize::MAX, |last| last + 1);
    let mut calls = before.calls.iter().zip(&after.calls).take(comparable);
    if calls.any(|(old, new)| in_lanes(&old.args, &new.args) || in_bytes(&old.memory, &new.memory))
    {
        Some("what a call is given")
    } else if parting.is_some() || before.exits {
        None
    } else if in_lanes(&before.result, &after.result) {
        Some("the result")
    } else {
        in_bytes(&before.memory, &after.memory).then_some("memory")
    }
}
