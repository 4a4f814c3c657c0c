//! Lends the oracle to a toolchain that investigates a failure.

use foldcheck_toolchain::{Complaint, Inquiry, Judgement, Subject};

use crate::error::Error;
use crate::finding::{Kind, Symptom};
use crate::oracle::{Build, CompilerInput, Oracle, PreparedTest, SymptomClass, Test, judge_ir};

/// Lets `investigate` ask what other builds make of a test that fails with `symptom`.
pub(super) fn inquire<T>(
    oracle: &mut Oracle,
    build: &Build,
    test: &Test,
    symptom: &Symptom,
    investigate: impl FnOnce(&mut Inquiry<'_>) -> Result<T, foldcheck_toolchain::Error>,
) -> Result<T, Error> {
    let target = build.target_for(&test.program.module).unwrap_or(build.setup.target);
    let (setup, class) = (build.setup_for(target), SymptomClass::of(symptom));
    let complaint = match symptom.kind {
        Kind::CompilerCrash => Complaint::Crash(&symptom.output),
        Kind::CompilerTimeout => Complaint::Timeout(&symptom.output),
        _ => Complaint::WrongCode,
    };
    let module = CompilerInput::new(&test.program, None, build, target).module;
    let mut stopped_by = None;
    let judge = &mut |other: &Subject| {
        class
            .ask(oracle, &build.variant(other.clone()), test)
            .map_err(|error| stopped_by = Some(error))
            .ok()
    };
    let prepared = PreparedTest::new(test, None, build).ok();
    let judge_ir =
        &|text: &str| prepared.as_ref().map_or(Judgement::Unknown, |it| judge_ir(it, text));
    let answer =
        investigate(&mut Inquiry { module: &module, setup: &setup, complaint, judge, judge_ir });
    stopped_by.map_or_else(|| Ok(answer?), Err)
}
