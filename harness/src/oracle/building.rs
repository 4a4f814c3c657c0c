//! Builds many tests as one module, and finds the guilty one when the compiler fails on it.

use std::borrow::Cow;
use std::time::Instant;

use foldcheck_arch::Target;
use foldcheck_ir::Module;
use foldcheck_toolchain::{BuildError, Built, IrPass, Subject, time_factor};

use super::compiler_input::joined;
use super::{Oracle, Pace, PreparedTest, Statistics, Verdict, judge, passes};
use crate::error::Error;

/// A test, and what the code generator gets of it.
pub(super) struct Unit<'a> {
    prepared: &'a PreparedTest<'a>,
    module: Cow<'a, Module>,
}

impl<'a> Unit<'a> {
    pub(super) fn new(
        prepared: &'a PreparedTest<'a>,
        ir_passes: &[IrPass],
        statistics: &mut Statistics,
    ) -> Result<Self, Verdict> {
        Ok(Self { prepared, module: passes::apply(ir_passes, prepared, &mut statistics.rules)? })
    }
}

impl Oracle {
    /// From now on, a function of a batch on which this compiler is slow is skipped.
    pub(crate) fn skip_further_hangs(&mut self, subject: &Subject) {
        self.timeouts.entry(subject.to_string()).or_default().has_stored_hang = true;
    }

    fn build(&mut self, pace: Pace, subject: &Subject, tests: &[Unit<'_>]) -> Built<Vec<u8>> {
        let module = joined(tests.iter().map(|test| &*test.module));
        let timeout = self.timeouts.entry(subject.to_string()).or_default();
        let is_excused = pace == Pace::Fast && timeout.has_stored_hang;
        let mut setup = self.setup.clone();
        if tests.len() > 1 || is_excused {
            setup.timeout = timeout.limit(setup.timeout);
        }
        let start = Instant::now();
        Ok(match subject.build(&module, &setup)? {
            Err(BuildError::Timeout { .. }) if tests.len() == 1 && is_excused => {
                Err(BuildError::Unsupported(
                    "the compiler is slow on it, and a `compiler-timeout` is stored already"
                        .to_owned(),
                ))
            }
            Ok(object) => {
                timeout.learn(start.elapsed().div_f64(time_factor(&module)));
                Ok(object)
            }
            broken => broken,
        })
    }

    pub(super) fn judge_batch(
        &mut self,
        pace: Pace,
        subject: &Subject,
        tests: &[Unit<'_>],
        verdicts: &mut Vec<Verdict>,
    ) -> Result<(), Error> {
        if tests.is_empty() {
            return Ok(());
        }
        let built = self.build(pace, subject, tests)?;
        let target = subject.target_in_effect(self.setup.target);
        let machine = self.machines.get(target, pace)?;
        let error = match built.and_then(|object| machine.load(&object).map_err(unloadable)) {
            Ok(()) => {
                for test in tests {
                    self.setup.cancel.check()?;
                    verdicts.push(self.run(target, pace, test.prepared)?);
                }
                return Ok(());
            }
            Err(error) => error,
        };
        if tests.len() == 1 {
            verdicts.push(error.into());
            return Ok(());
        }
        // A stack dump usually names the function, which saves the search for it.
        let message = error.output();
        let (start, end) =
            match tests.iter().position(|test| test.prepared.source.is_named_in(message)) {
                Some(suspect) => (suspect, suspect + 1),
                None => (0, tests.len() / 2),
            };
        let (first, explained_before) = (verdicts.len(), self.statistics.batch_only_failures);
        for part in [&tests[..start], &tests[start..end], &tests[end..]] {
            self.judge_batch(pace, subject, part, verdicts)?;
        }
        let is_explained =
            verdicts[first..].iter().any(|verdict| matches!(verdict, Verdict::Wrong(None, _)))
                || self.statistics.batch_only_failures > explained_before
                || !matches!(error, BuildError::Crash { .. });
        self.statistics.batch_only_failures += u64::from(!is_explained);
        Ok(())
    }

    /// Runs a test of the object that is loaded.
    fn run(
        &mut self,
        target: Target,
        pace: Pace,
        test: &PreparedTest<'_>,
    ) -> Result<Verdict, Error> {
        let (machine, outcomes) = (self.machines.get(target, pace)?, &mut self.outcomes);
        let (function, inputs) = (&test.emulation.function, &test.emulation.inputs);
        let ran = match &mut self.statistics.profile {
            Some(profile) => machine.run_profiled(function, inputs, outcomes, profile),
            None => machine.run(function, inputs, outcomes),
        };
        match ran {
            Ok(()) => Ok(judge(test, outcomes)),
            Err(error @ foldcheck_emu::Error::Engine(_)) => Err(error.into()),
            Err(foldcheck_emu::Error::NoSuchFunction(_)) => {
                Ok(BuildError::crash("wrote an object without the function", "").into())
            }
            Err(other) => Ok(Verdict::Skipped(other.to_string())),
        }
    }
}

fn unloadable(error: foldcheck_emu::Error) -> BuildError {
    match error {
        foldcheck_emu::Error::TooLarge { .. } | foldcheck_emu::Error::Engine(_) => {
            BuildError::Unsupported(error.to_string())
        }
        _ => BuildError::crash(format!("wrote an unusable object: {error}"), ""),
    }
}
