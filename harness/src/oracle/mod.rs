//! The oracle: builds programs, runs them, and holds each build against the interpreter.

mod binding;
mod building;
mod folds;
mod judge;
mod normalize;
mod patience;
mod preflight;
mod symptom;
mod verdict;

use std::collections::HashMap;

use foldcheck_compiler::RuleCounts;
use foldcheck_emu::{Machine, Outcomes, Profile};

pub(crate) use self::binding::{Bound, joined};
pub(crate) use self::judge::judge;
pub(crate) use self::normalize::{ENTRY, LANE_BYTES, canonical, rename};
use self::patience::Patience;
pub use self::symptom::{Kind, Symptom};
pub(crate) use self::verdict::{Test, Verdict};
use crate::subject::Breakdown;
use crate::{Error, Setup, Subject};

/// Batches run on a fast emulator; a test alone, which confirms a hit, on a [careful](Machine::careful) one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    Fast,
    Careful,
}

/// One worker's emulators.
pub(crate) struct Oracle {
    pub(crate) setup: Setup,
    machines: Vec<(Pace, Machine)>,
    outcomes: Outcomes,
    /// By SPEC.
    patience: HashMap<String, Patience>,
    /// How often the built-in compiler's rules have fired.
    pub(crate) rules: RuleCounts,
    /// Where executed instructions are counted, if they are.
    pub(crate) profile: Option<Profile>,
    /// How often a compiler crashed on a module, but on none of its parts.
    pub(crate) batch_only_failures: u64,
}

impl Oracle {
    pub(crate) fn new(setup: Setup) -> Self {
        Self {
            setup,
            machines: Vec::new(),
            outcomes: Outcomes::default(),
            patience: HashMap::new(),
            rules: RuleCounts::default(),
            profile: None,
            batch_only_failures: 0,
        }
    }

    /// Makes tests ready to share one module.
    pub(crate) fn bind<'a>(
        &self,
        tests: impl IntoIterator<Item = &'a Test>,
    ) -> Vec<Result<Bound<'a>, String>> {
        tests
            .into_iter()
            .enumerate()
            .map(|(slot, test)| Bound::new(test, Some(slot), self.setup.target))
            .collect()
    }

    /// Judges many tests with as few runs of the compiler as its failures allow.
    pub(crate) fn judge_all(
        &mut self,
        subject: &Subject,
        tests: &[Result<Bound<'_>, String>],
    ) -> Result<Vec<Verdict>, Error> {
        self.judge_at(Pace::Fast, subject, tests)
    }

    fn judge_at(
        &mut self,
        pace: Pace,
        subject: &Subject,
        tests: &[Result<Bound<'_>, String>],
    ) -> Result<Vec<Verdict>, Error> {
        let (mut units, mut early) = (Vec::with_capacity(tests.len()), Vec::new());
        for test in tests {
            let unit = test.as_ref().map_err(|reason| Verdict::Skipped(reason.clone()));
            let unit = unit.and_then(|bound| self.prepare(subject, bound));
            early.push(unit.map(|unit| units.push(unit)).err());
        }
        let mut judged = Vec::with_capacity(units.len());
        self.judge_batch(pace, &subject.back_end(), &units, &mut judged)?;
        let mut judged = judged.into_iter();
        Ok(early.into_iter().filter_map(|verdict| verdict.or_else(|| judged.next())).collect())
    }

    /// Judges a test in a module of its own, exactly as its reproducer has it.
    pub(crate) fn judge_alone(&mut self, subject: &Subject, test: &Test) -> Result<Verdict, Error> {
        let bound = Bound::new(test, None, self.setup.target);
        Ok(self.judge_at(Pace::Careful, subject, &[bound])?.remove(0))
    }

    /// The test without the inputs that a build's code gets wrong.
    pub(crate) fn where_right(&mut self, build: &Subject, test: &Test) -> Result<Test, Error> {
        let cases =
            match (self.judge_alone(build, test)?, Bound::new(test, None, self.setup.target)) {
                (Verdict::Wrong(Some(_), symptom), Ok(bound))
                    if symptom.kind != Kind::MorePoison =>
                {
                    judge::right_cases(&bound, &self.outcomes)
                }
                _ => test.cases.clone(),
            };
        Ok(Test { program: test.program.clone(), cases })
    }

    /// The index of the emulator that runs a subject's code.
    fn machine(&mut self, subject: &Subject, pace: Pace) -> Result<usize, Error> {
        let target = subject.machine(self.setup.target);
        if let Some(index) = self
            .machines
            .iter()
            .position(|(own, machine)| (*own, machine.target()) == (pace, target))
        {
            return Ok(index);
        }
        self.machines.push((
            pace,
            if pace == Pace::Careful { Machine::careful(target)? } else { Machine::new(target)? },
        ));
        Ok(self.machines.len() - 1)
    }

    fn run(
        &mut self,
        machine: usize,
        subject: &Subject,
        test: &Bound<'_>,
    ) -> Result<Verdict, Error> {
        let (machine, outcomes) = (&mut self.machines[machine].1, &mut self.outcomes);
        let ran = match &mut self.profile {
            Some(profile) => machine.run_profiled(&test.function, &test.inputs, outcomes, profile),
            None => machine.run(&test.function, &test.inputs, outcomes),
        };
        match ran {
            Ok(()) => Ok(judge::judge(test, &self.outcomes, subject.has_own_cpu())),
            Err(error @ foldcheck_emu::Error::Engine(_)) => Err(error.into()),
            Err(foldcheck_emu::Error::NoSuchFunction(_)) => Ok(Breakdown::Crash {
                how: "wrote an object without the function".to_owned(),
                output: String::new(),
            }
            .into()),
            Err(other) => Ok(Verdict::Skipped(other.to_string())),
        }
    }
}
