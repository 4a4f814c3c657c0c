//! The oracle: builds programs, runs them, and holds each build against the interpreter.

mod abi;
mod building;
mod compiler_input;
mod emulator_input;
mod judge;
mod machines;
mod passes;
mod preflight;
mod statistics;
mod symptom_class;
mod test;
mod timeout;
mod verdict;
mod wrapper;

use std::collections::HashMap;

use foldcheck_emu::Outcomes;
use foldcheck_toolchain::{Setup, Subject};

use self::building::Unit;
#[cfg(feature = "bench")]
pub(crate) use self::compiler_input::joined;
pub(crate) use self::compiler_input::{CompilerInput, canonical, rename};
pub(crate) use self::judge::judge;
use self::machines::{MachinePool, Pace};
pub(crate) use self::statistics::Statistics;
pub(crate) use self::symptom_class::SymptomClass;
pub(crate) use self::test::{PreparedTest, Test};
use self::timeout::AdaptiveTimeout;
pub(crate) use self::verdict::Verdict;
pub(crate) use self::wrapper::LANE_BYTES;
use crate::error::Error;
use crate::finding::Kind;

/// One worker's judge.
pub(crate) struct Oracle {
    pub(crate) setup: Setup,
    pub(crate) statistics: Statistics,
    machines: MachinePool,
    /// Those of the last test that ran.
    outcomes: Outcomes,
    /// By SPEC.
    timeouts: HashMap<String, AdaptiveTimeout>,
}

impl Oracle {
    pub(crate) fn new(setup: Setup) -> Self {
        Self {
            setup,
            statistics: Statistics::default(),
            machines: MachinePool::default(),
            outcomes: Outcomes::default(),
            timeouts: HashMap::new(),
        }
    }

    /// Makes tests ready to share one module.
    pub(crate) fn prepare<'a>(
        &self,
        tests: impl IntoIterator<Item = &'a Test>,
    ) -> Vec<Result<PreparedTest<'a>, String>> {
        let prepare = |(slot, test)| PreparedTest::new(test, Some(slot), self.setup.target);
        tests.into_iter().enumerate().map(prepare).collect()
    }

    /// Judges many tests with as few runs of the compiler as its failures allow.
    pub(crate) fn judge_all(
        &mut self,
        subject: &Subject,
        tests: &[Result<PreparedTest<'_>, String>],
    ) -> Result<Vec<Verdict>, Error> {
        self.judge_at(Pace::Fast, subject, tests)
    }

    fn judge_at(
        &mut self,
        pace: Pace,
        subject: &Subject,
        tests: &[Result<PreparedTest<'_>, String>],
    ) -> Result<Vec<Verdict>, Error> {
        let ir_passes = subject.ir_passes();
        let (mut units, mut early) = (Vec::with_capacity(tests.len()), Vec::new());
        for test in tests {
            let unit = test.as_ref().map_err(|reason| Verdict::Skipped(reason.clone()));
            let unit =
                unit.and_then(|prepared| Unit::new(prepared, &ir_passes, &mut self.statistics));
            early.push(unit.map(|unit| units.push(unit)).err());
        }
        let mut judged = Vec::with_capacity(units.len());
        self.judge_batch(
            pace,
            subject.back_end().as_ref().unwrap_or(subject),
            &units,
            &mut judged,
        )?;
        let mut judged = judged.into_iter();
        Ok(early.into_iter().filter_map(|verdict| verdict.or_else(|| judged.next())).collect())
    }

    /// Judges a test in a module of its own, exactly as its reproducer has it.
    pub(crate) fn judge_alone(&mut self, subject: &Subject, test: &Test) -> Result<Verdict, Error> {
        let prepared = PreparedTest::new(test, None, self.setup.target);
        Ok(self.judge_at(Pace::Careful, subject, &[prepared])?.remove(0))
    }

    /// The test without the inputs that a build's code gets wrong.
    pub(crate) fn where_right(&mut self, build: &Subject, test: &Test) -> Result<Test, Error> {
        let cases = match (
            self.judge_alone(build, test)?,
            PreparedTest::new(test, None, self.setup.target),
        ) {
            (Verdict::Wrong(Some(_), symptom), Ok(prepared))
                if symptom.kind != Kind::MorePoison =>
            {
                judge::right_cases(&prepared, &self.outcomes)
            }
            _ => test.cases.clone(),
        };
        Ok(Test { program: test.program.clone(), cases })
    }
}
