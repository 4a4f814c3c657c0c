//! Rids a reduced program of the wrapper that its signature needs, which would confuse a reader.

use foldcheck_ir::{Case, Interpreter};
use foldcheck_toolchain::Judgement;

use super::releases;
use super::shrink::shrink_unwrapped;
use crate::error::Error;
use crate::oracle::{Build, Oracle, PreparedTest, SymptomClass, Test, with_scalar_signature};

/// How many instructions may take the wrapper's place.
const MAX_GROWTH: usize = 6;

/// The same failure in a function that is called directly. `judgements` are those of `witnesses`.
pub(super) fn without_wrapper(
    oracle: &mut Oracle,
    build: &Build,
    witnesses: &[Build],
    judgements: &[Judgement],
    class: &SymptomClass,
    test: &Test,
) -> Result<Option<Test>, Error> {
    let is_wrapped = PreparedTest::new(test, None, build).is_ok_and(|it| it.source.is_wrapped);
    let Some(case) = test.cases.first().filter(|_| is_wrapped) else { return Ok(None) };
    let lanes = test.program.function().signature().result.ty.lane_count().max(1);
    let adapted = (0..lanes).filter_map(|lane| {
        let program = with_scalar_signature(&test.program, lane);
        let case = Case::new(&mut Interpreter::new(&program), case.input.clone()).ok()?;
        Some(Test::new(program, vec![case]))
    });
    let adapted = Vec::from_iter(adapted);
    let verdicts = oracle.judge_each(build, &PreparedTest::all(&adapted, build))?;
    let wrong = verdicts.iter().position(|verdict| class.judgement(verdict) == Judgement::Wrong);
    let Some(lane) = wrong else { return Ok(None) };
    let best = shrink_unwrapped(oracle, build, class, &adapted[lane])?;
    let (old, new) = (&test.program.module, &best.program.module);
    let is_better = new.functions.len() <= old.functions.len()
        && new.instruction_count() <= old.instruction_count() + MAX_GROWTH
        && class.ask(oracle, build, &best)? == Judgement::Wrong
        && releases::judgements(oracle, build, witnesses, class, &best)? == judgements;
    Ok(is_better.then_some(best))
}
