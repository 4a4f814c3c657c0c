//! Builds many tests as one module, and finds the guilty one when the compiler fails on it.

use std::borrow::Cow;
use std::time::Instant;

use foldcheck_ir::Module;

use super::{Bound, Oracle, Pace, Verdict, folds, joined};
use crate::subject::{Breakdown, Built, Compiler, time_factor};
use crate::{Error, Subject};

/// A test, and what the code generator gets of it.
pub(super) struct Unit<'a> {
    bound: &'a Bound<'a>,
    module: Cow<'a, Module>,
}

impl Oracle {
    pub(super) fn prepare<'a>(
        &mut self,
        subject: &Subject,
        bound: &'a Bound<'a>,
    ) -> Result<Unit<'a>, Verdict> {
        let module = match &subject.compiler {
            Compiler::Builtin(builtin) => folds::apply(builtin, bound, &mut self.rules)?,
            Compiler::External(_) => Cow::Borrowed(&bound.module),
        };
        Ok(Unit { bound, module })
    }

    /// From now on, a function of a batch on which this compiler is slow is skipped.
    pub(crate) fn skip_further_hangs(&mut self, subject: &Subject) {
        self.patience.entry(subject.to_string()).or_default().has_seen_enough = true;
    }

    fn build(&mut self, pace: Pace, subject: &Subject, tests: &[Unit<'_>]) -> Built<Vec<u8>> {
        let module = joined(tests.iter().map(|test| &*test.module));
        let patience = self.patience.entry(subject.to_string()).or_default();
        let is_excused = pace == Pace::Fast && patience.has_seen_enough;
        let mut setup = self.setup.clone();
        if tests.len() > 1 || is_excused {
            setup.timeout = patience.limit(setup.timeout);
        }
        let start = Instant::now();
        Ok(match subject.build(&module, &setup)? {
            Err(Breakdown::Timeout { .. }) if tests.len() == 1 && is_excused => {
                Err(Breakdown::Unsupported(
                    "the compiler is slow on it, and a `compiler-timeout` is stored already"
                        .to_owned(),
                ))
            }
            Ok(object) => {
                patience.learn(start.elapsed().div_f64(time_factor(&module)));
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
        let machine = self.machine(subject, pace)?;
        let breakdown = match built
            .and_then(|object| self.machines[machine].1.load(&object).map_err(unloadable))
        {
            Ok(()) => {
                for test in tests {
                    self.setup.cancel.check()?;
                    verdicts.push(self.run(machine, subject, test.bound)?);
                }
                return Ok(());
            }
            Err(breakdown) => breakdown,
        };
        if tests.len() == 1 {
            verdicts.push(breakdown.into());
            return Ok(());
        }
        // A stack dump usually names the function, which saves the search for it.
        let message = breakdown.output();
        let (start, end) = match tests.iter().position(|test| test.bound.is_named_in(message)) {
            Some(suspect) => (suspect, suspect + 1),
            None => (0, tests.len() / 2),
        };
        let (first, explained_before) = (verdicts.len(), self.batch_only_failures);
        for part in [&tests[..start], &tests[start..end], &tests[end..]] {
            self.judge_batch(pace, subject, part, verdicts)?;
        }
        let is_explained =
            verdicts[first..].iter().any(|verdict| matches!(verdict, Verdict::Wrong(None, _)))
                || self.batch_only_failures > explained_before
                || !matches!(breakdown, Breakdown::Crash { .. });
        self.batch_only_failures += u64::from(!is_explained);
        Ok(())
    }
}

fn unloadable(error: foldcheck_emu::Error) -> Breakdown {
    match error {
        foldcheck_emu::Error::TooLarge { .. } | foldcheck_emu::Error::Engine(_) => {
            Breakdown::Unsupported(error.to_string())
        }
        _ => Breakdown::Crash {
            how: format!("wrote an unusable object: {error}"),
            output: String::new(),
        },
    }
}
